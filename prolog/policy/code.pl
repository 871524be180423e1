% Code that nobody has read, and releases that cannot be taken back.

% What lies past a limit could be anything, so padding must not turn a block into a question.
block(Call, too_complex(Limit)) :-
    exceeds(Call, Limit).

ask(Call, runs_download(Source)) :-
    runs_download(Call, Source).

ask(Call, unreadable_code(Source)) :-
    runs_unreadable(Call, Source).

ask(Call, unparsed) :-
    unparsed(Call, Words),
    member(Word, Words),
    may_hide_harm(Word).

ask(Call, publishes(Command)) :-
    publishes(Call, Command).

says(runs_download(Source),   ['runs code from ', Source, ' that nobody has read']).
says(unreadable_code(Source), ['runs code that ', Source, ' makes as it goes, so nobody can read it first']).
says(unparsed,                ['cannot be parsed, and may hide something destructive']).
says(too_complex(Limit),      ['is too complex to judge in one piece: ', Limit]).
says(publishes(Command),      ['publishes, merges or withdraws something that others rely on: ', Command]).

may_hide_harm(Word) :- base_name(Word, Name), program_name(Name, Program), acts_at_all(Program).
may_hide_harm(Word) :- secret(Word).
may_hide_harm(Word) :- memberchk(Word, ['-delete', rmtree, unlink, remove, system, subprocess]).
