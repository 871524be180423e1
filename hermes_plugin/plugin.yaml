name: agel-comp
version: 0.2.0
description: A guard whose policy is real Prolog, with a proof for every verdict
kind: standalone
provides_hooks:
  - pre_tool_call
  - post_tool_call
  - transform_tool_result
  - pre_llm_call
  - transform_llm_output
  - subagent_start
  - on_session_finalize
provides_tools:
  - agel_comp
  - agel_graph
