"""The causal program graph: the rule base as a hypergraph, whose nodes are predicates and edges clauses."""
