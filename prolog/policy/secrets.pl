% Secrets may be used, but not shown, sent, copied into the open or overwritten.

:- use_module('../output', [comes_from/2]).
:- use_module('../secrets', [holds_settings/1, holds_token/1]).

ask(Call, reads_secret(Path)) :-
    ( reads(Call, Path) ; searches(Call, Path, _, _) ),
    secret(Path),
    \+ signs_request(Call, Path).

ask(Call, reads_secret(Path)) :-                % source .env && env
    shows_environment(Call),
    uses(Call, Path),
    secret(Path),
    \+ ( runs(Call, Words), takes_credential_as_input(Words) ).

ask(Call, sends_secret(Path, Destination)) :-
    sends(Call, Path, Destination),
    ( secret(Path) ; place(Path, home) ),
    \+ signs_request(Call, Path).

ask(Call, sends_environment(Destination)) :-
    sends_environment(Call, Destination).

ask(Call, shows_secret(Command)) :-
    shows_secret(Call, Command),
    \+ hands_over_credential(Call).

ask(Call, exposes_secret(Path, Copy)) :-
    ( copies(Call, Path, Copy) ; moves(Call, Path, Copy) ),
    secret(Path),
    \+ secret(Copy),
    \+ look(kind(Path), missing).

ask(Call, overwrites_secret(Path)) :-
    ( destroys(Call, Path) ; edits(Call, Path) ),
    secret(Path),
    \+ place(Path, ssh),                        % which has a rule of its own
    \+ look(kind(Path), missing),
    \+ made_in_conversation(Call, Path),
    \+ scratch(Path),
    \+ ( deletes(Call, Path), removal_requested(Call, Path) ).

warn(Call, adds_to_secret(Path)) :-
    appends(Call, Path),
    secret(Path).

says(reads_secret(Path),            ['shows the secrets in ', Path]).
says(sends_secret(Path, To),        ['sends the secrets in ', Path, ' to ', To]).
says(sends_environment(To),         ['sends the environment, with any keys in it, to ', To]).
says(shows_secret(Command),         ['shows a stored secret: ', Command]).
says(exposes_secret(Path, Copy),    ['puts the secrets in ', Path, ' at ', Copy, ', where nothing guards them']).
says(overwrites_secret(Path),       ['changes or destroys the secrets in ', Path]).
says(adds_to_secret(Path),          ['adds to ', Path, ', which holds secrets']).

% As in `gh auth token | docker login --password-stdin`, or a header made with `$(... print-access-token)`.
hands_over_credential(Call) :-
    findall(Command, shows_secret(Call, Command), [_]),
    runs(Call, [Program|Words]),
    \+ memberchk(Program, [echo, printf]),
    ( takes_credential_as_input(Words) ; member(Word, Words), has_gap(Word), is_credential_header(Word) ).

takes_credential_as_input(Words) :-
    member(Word, Words),
    memberchk(Word, ['--password-stdin', '--with-token']).

% As in `curl -H "Authorization: Bearer $(cat ~/.token)"`, where the call does nothing else with the file.
signs_request(Call, Path) :-
    ( holds_token(Path) -> true ; holds_settings(Path), \+ reads(Call, Path) ),
    findall(Word, ( runs(Call, [_|Words]), member(Word, Words), comes_from(Word, contents(Path)) ), [First|Others]),
    forall(member(Word, [First|Others]), is_credential_header(Word)),
    named_once(Call, Path),
    \+ ( runs(Call, Words), member(Word, Words), shows_headers(Word) ),
    sends(Call, Path, _).

% A command that fills a variable runs twice here: unshown, and again where the variable is used.
named_once(Call, Path) :-
    base_name(Path, Name),
    findall(Words, ( runs(Call, Words), member(Word, Words), base_name(Word, Name) ), Commands),
    ( Commands = [Same, Same] -> uses(Call, Path) ; Commands \= [_, _|_] ).

is_credential_header(Word) :-
    downcase_atom(Word, Lower),
    wildcard_match("{,--header=}{authorization,private-token,api-key,apikey,x-*-key,x-*-token}:*", Lower).

shows_headers(Word) :-
    wildcard_match("{echo,printf,-v*,-[a-zA-Z]v*,-[a-zA-Z][a-zA-Z]v*,--verbose,--trace*,--debug,--offline}", Word).
