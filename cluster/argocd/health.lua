-- Argo CD health check for AutoScalingGroup and LaunchTemplate. docs/gitops.md installs it.
-- It needs none of the Lua libraries that Argo CD leaves closed.

local status = obj.status or {}
local conditions = {}
for _, condition in ipairs(status.conditions or {}) do
  conditions[condition.type] = condition
end

local function is(kind, value)
  return conditions[kind] ~= nil and conditions[kind].status == value
end

local function reason(kind)
  return conditions[kind] and conditions[kind].reason
end

local function because(health, kind)
  return { status = health, message = conditions[kind].message or reason(kind) }
end

-- A pause comes first, because a paused resource never catches up with its generation.
if reason("Synced") == "ReconcilePaused" then
  return { status = "Suspended", message = "Reconciliation is paused" }
end
if status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Waiting for the provider to read this spec" }
end
if is("Stalled", "True") then
  return because("Degraded", "Stalled")
end
if is("Reconciling", "True") then
  return because("Progressing", "Reconciling")
end
-- A provider that sets neither of the two above still sets Synced and Ready.
if is("Synced", "False") then
  return because("Degraded", "Synced")
end
if not is("Ready", "True") then
  return { status = "Progressing", message = "Waiting to be ready" }
end
if reason("RolledOut") == "Paused" then
  return because("Suspended", "RolledOut")
end
if is("RolledOut", "False") then
  return because("Healthy", "RolledOut")
end
return { status = "Healthy", message = "Ready" }
