:- module(policy, [block/2, ask/2, warn/2, says/2]).
:- use_module(look).
:- use_module(order).
:- use_module(programs, [acts_at_all/1, program_name/2]).
:- use_module(vocabulary).

/** <module> The built-in rules

Each file in policy/ adds the rules for one concern. A reason's name is the rule's name, and its
arguments are the targets that an approval is for. The strictest verdict wins, whatever the order.
*/

%!  block(+Call, -Reason) is nondet.
%!  ask(+Call, -Reason) is nondet.
%!  warn(+Call, -Reason) is nondet.
%!  says(+Reason, -Words:list) is semidet.
%   How the sentence that starts "This call" goes on.

:- multifile block/2, ask/2, warn/2, says/2.
:- discontiguous block/2, ask/2, warn/2, says/2.

:- prolog_load_context(directory, Here),
   atom_concat(Here, '/policy/*.pl', Concerns),
   expand_file_name(Concerns, Files),
   load_files(Files, []).
