% The smallest sets of a failure's factors that no success has in full.
%
%   factor(F)     the failure has factor F
%   lacks(S, F)   success S does not

%%% Choice

% Any of the failure's factors may be part of the contrast.
{ blamed(F) } :- factor(F).

%%% Separation

% A success is told apart by a blamed factor that it lacks.
told_apart(S) :- lacks(S, F), blamed(F).

% Every success must be told apart.
:- lacks(S, _), not told_apart(S).

%%% Preference

% The fewer factors, the better.
#minimize { 1, F : blamed(F) }.

#show.
#show F : blamed(F).
