"""The knowledge graph: facts in the store, which rules and questions see through prolog/graph.pl."""
