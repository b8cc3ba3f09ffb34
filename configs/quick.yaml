# A first look: ten seconds a module, for coverage alone.
budget: 10
plateau: 30000
mutation: false
