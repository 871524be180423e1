% A whole clause, in the words that the constraints of a Popper bias file use. The clause is number 0.
%
%   spelled_head(P, A, Vars), spelled_literal(L, P, A, Vars)   the head, and literal L, by name
%   spelled_argument(Vars, I, V)                               V is at position I of the tuple Vars
%   spelled_type(V, T)                                         variable V is of type T

%%% Choice

% A body is any set of literals, within the limits.
{ in_clause(L) } :- spelled_literal(L, _, _, _).
1 { clause_length(1..N) } 1 :- most_literals(N).
:- clause_length(N), not N { in_clause(L) } N.
:- most_locals(N), N < #count { V : clause_var(0, V), not head_variable(V) }.

% A piece is worth generating only as part of a clause that the constraints accept.
:- in_piece(L), not in_clause(L).

%%% Popper's words

clause(0).
head_literal(0, P, A, Vars) :- spelled_head(P, A, Vars).
body_literal(0, P, A, Vars) :- spelled_literal(L, P, A, Vars), in_clause(L).
body_size(0, N) :- clause_length(N).

literal(0, P, Vars) :- head_literal(0, P, _, Vars).
literal(0, P, Vars) :- body_literal(0, P, _, Vars).

vars(A, Vars) :- spelled_head(_, A, Vars).
vars(A, Vars) :- spelled_literal(_, _, A, Vars).
var_pos(V, Vars, I) :- spelled_argument(Vars, I, V).
var_member(V, Vars) :- spelled_argument(Vars, _, V).
var_in_literal(0, P, Vars, V) :- literal(0, P, Vars), var_member(V, Vars).

head_var(0, V) :- head_variable(V).
body_var(0, V) :- in_clause(L), mentions(L, V).
clause_var(0, V) :- head_var(0, V).
clause_var(0, V) :- body_var(0, V).
var_type(0, V, T) :- clause_var(0, V), spelled_type(V, T).

% A bias may also ban single literals.
:- body_literal(0, P, _, Vars), bad_body(P, Vars).
