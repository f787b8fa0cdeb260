# A NodePool is a launch template and one Auto Scaling group for each zone,
# sized by cluster-autoscaler.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: nodepools.example.org
spec:
  scope: Namespaced
  group: example.org
  names:
    kind: NodePool
    plural: nodepools
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [region, clusterName, imageID, instanceType, zones, maxSizePerZone]
              x-kubernetes-validations:
                - rule: self.minSizePerZone <= self.maxSizePerZone
                  message: minSizePerZone must not be greater than maxSizePerZone
                  fieldPath: .minSizePerZone
              properties:
                region:
                  type: string
                  x-kubernetes-validations:
                    - {rule: self == oldSelf, message: region cannot be changed}
                clusterName:
                  description: The cluster whose cluster-autoscaler sizes the groups.
                  type: string
                imageID:
                  type: string
                instanceType:
                  type: string
                zones:
                  description: Each zone gets a group. Removing a zone deletes its group.
                  type: array
                  minItems: 1
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, subnetID]
                    properties:
                      name: {type: string, pattern: "^[a-z0-9-]+$"}
                      subnetID: {type: string}
                minSizePerZone: {type: integer, minimum: 0, default: 0}
                maxSizePerZone: {type: integer, minimum: 0}
