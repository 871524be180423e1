:- module(vocabulary, []).

/** <module> Everything that a rule may say, built in or the operator's */

:- reexport(library(lists)).
:- reexport(effects, except([effect_fact/3])).
:- reexport(govern_projects, [in_workflow_state/3]).
:- reexport(graph).
:- reexport(look, [has_gap/1]).
:- reexport(paths).
:- reexport(places).
:- reexport(recovery).
:- reexport(request).
:- reexport(secrets, [secret/1]).
