% The best program that can be made of the candidate clauses.
%
%   size(C, N)                       clause C has N literals
%   covers(C, G)                     it covers G, a group of examples that all clauses treat alike
%   positive(G, N), negative(G, N)   G has N such examples
%   error_priority(P)                1 if errors outrank size, 0 if they are added to it
%   max_clauses(N)

%%% Choice

% A program is any set of clauses, up to the limit.
{ chosen(C) } :- size(C, _).
:- max_clauses(N), N < { chosen(C) }.

% It covers what any of its clauses covers.
covered(G) :- chosen(C), covers(C, G).

%%% Cost

% Each literal costs one.
#minimize { N@0, size, C : chosen(C), size(C, N) }.

% So does each positive that is missed, and each negative that is covered.
#minimize { N@P, missed, G : positive(G, N), not covered(G), error_priority(P) }.
#minimize { N@P, wrong, G : negative(G, N), covered(G), error_priority(P) }.

#show.
#show C : chosen(C).
