apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: orders
  annotations: {github.com/project-slug: acme/orders}
spec: {type: service, lifecycle: production, owner: web}
