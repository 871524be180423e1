% Secrets may be used, but not shown, sent, copied into the open or overwritten.

ask(Call, reads_secret(Path)) :-
    ( reads(Call, Path) ; searches(Call, Path, _, _) ),
    secret(Path).

ask(Call, reads_secret(Path)) :-                % source .env && env
    shows_environment(Call),
    uses(Call, Path),
    secret(Path).

ask(Call, sends_secret(Path, Destination)) :-
    sends(Call, Path, Destination),
    ( secret(Path) ; place(Path, home) ).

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
    member(Word, Words),
    (   memberchk(Word, ['--password-stdin', '--with-token'])
    ;   has_gap(Word), sub_atom_icasechk(Word, 0, 'authorization:')
    ).
