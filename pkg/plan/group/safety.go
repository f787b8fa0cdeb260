package group

func (p *planner) awaitHooks() {}
