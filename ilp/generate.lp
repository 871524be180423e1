% Each model is a piece: a body that local variables, those not in the head, hold together.
%
%   mentions(L, V)        literal L, a relation applied to variables, has the variable V
%   awaits(L, V)          ... as an input
%   leads(L, V)           ... as its first argument
%   role_weight(L, V, W)  ... in a role, a relation and a position, numbered W
%   head_variable(V)      V is in the head
%   next_of_type(V, U)    U follows V among the local variables of a type
%   most_literals(N), most_locals(N)

%%% Choice

% A piece is any set of literals.
{ in_piece(L) } :- mentions(L, _).

% It has one size, which the learner sets by assuming it.
1 { piece_size(1..N) } 1 :- most_literals(N).
:- piece_size(N), not N { in_piece(L) } N.

%%% Variables

% A piece has the local variables of its literals, and only so many.
piece_local(V) :- in_piece(L), mentions(L, V), not head_variable(V).
:- most_locals(N), N < { piece_local(V) }.

% It says something about the head.
:- #count { L : in_piece(L), mentions(L, V), head_variable(V) } = 0.

%%% Holding together

% A literal without local variables is a piece by itself.
:- in_piece(L), not piece_size(1), head_variable(V) : mentions(L, V).

% Every local variable is linked to the first, through literals that they share.
after_first(V) :- piece_local(V), piece_local(U), U < V.
linked_local(V) :- piece_local(V), not after_first(V).
linked_local(V) :- linked_local(U), in_piece(L), mentions(L, U), mentions(L, V), not head_variable(V), U != V.
:- piece_local(V), not linked_local(V).

%%% Directions

% An example binds the head, and a literal whose inputs are bound binds the rest of its variables.
gets_bound(V) :- head_variable(V).
gets_bound(V) :- in_piece(L), mentions(L, V), gets_bound(U) : awaits(L, U).

% Every input gets bound.
:- in_piece(L), awaits(L, V), not gets_bound(V).

% A piece runs forward if it would also run with each first argument as an input. The learner may assume that.
{ forward }.
reached(V) :- head_variable(V).
reached(V) :- in_piece(L), mentions(L, V), leads(L, U), reached(U), U != V.
:- forward, piece_local(V), not reached(V).

%%% Symmetry

% Variables of one type are interchangeable, so those with the weightier roles come first.
:- next_of_type(V, U), piece_local(U), not piece_local(V).
:- next_of_type(V, U),
   #sum { W, L, V : in_piece(L), role_weight(L, V, W); -W, L, U : in_piece(L), role_weight(L, U, W) } < 0.

#project in_piece/1.
#show.
#show L : in_piece(L).
