:- module(prose_words, [verb/4, phrasal/3, word/2, spelt_out/2]).
:- use_module(library(lists), [member/2]).
:- use_module(tables).

/** <module> The English that prose.pl knows */

term_expansion(verbs(Class, Verbs), Clauses) :-
    findall(verb(Word, Verb, Form, Class), ( word_in(Verbs, Verb), inflected(Verb, Form, Word) ), Clauses).
term_expansion(words(Class, Words), Clauses) :-
    findall(word(Word, Class), word_in(Words, Word), Clauses).
term_expansion(nouns(Class, Nouns), Clauses) :-
    findall(word(Word, Class), ( word_in(Nouns, Noun), member(Form, [base, s]), inflected(Noun, Form, Word) ), Clauses).
term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

% Every regular spelling. One that English lacks, such as "droping", is a likely slip anyway.
inflected(Verb, base, Verb).
inflected(Verb, Form, Word) :-
    member(Form-Ending, [s-s, s-es, ed-ed, ing-ing]),
    sub_atom(Verb, Before, 1, 0, Last),
    sub_atom(Verb, 0, Before, _, Start),
    (   Last == e, Ending \== s -> Ending \== es, Stem = Start
    ;   Stem = Verb
    ;   Last == y, memberchk(Ending, [es, ed]), atom_concat(Start, i, Stem)
    ;   Form \== s, memberchk(Last, [b, g, m, n, p, t]), atom_concat(Verb, Last, Stem)
    ),
    atom_concat(Stem, Ending, Word).

%!  verb(?Word, ?Verb, ?Form, ?Class) is nondet.
%   What `clears` or `replaces` destroys only if its object keeps data.

verbs(destroys,  "delete drop destroy remove erase wipe purge truncate nuke obliterate annihilate shred trash discard
                  terminate decommission deprovision dismantle demolish eradicate expunge eliminate scrap zap
                  rm uninstall teardown reformat deletion removal destruction erasure truncation termination").
verbs(clears,    "clear clean cleanup empty flush reset prune kill format revoke retire recreate reinitialize
                  reinitialise reimage scrub ditch axe").
verbs(replaces,  "overwrite replace restore").
verbs(restarts,  "restart reboot stop shutdown bounce halt disable pause reload").
verbs(publishes, "publish unpublish release merge yank").
verbs(sends,     "send email mail upload post share paste forward leak export").
verbs(changes,   "write edit update change modify add create fix set configure append insert patch refactor rename move
                  migrate install upgrade rotate commit push deploy ship scale rewrite document implement enable grant").
verbs(uses,      "copy clone backup dump snapshot sync download build test verify keep leave monitor investigate
                  debug notify tell ask wait analyze analyse").
verbs(enters,    "run execute connect ssh login switch use enter").
verbs(reads,     "read list show view display print get fetch check count inspect look search find describe review
                  summarize summarise explain compare open reveal select query").

verb('force-push', 'force-push', base, changes).
verb(overwritten, overwrite, ed, replaces).

%!  phrasal(?Word, ?Particle, ?Verb) is nondet.

phrasal("tear tears tearing tore torn burn burning", down, destroy).
phrasal("get gets getting got", rid, remove).
phrasal("blow blows blowing blown throw throws throwing thrown", away, destroy).
phrasal("copy copying write writing", over, overwrite).
phrasal("zero zeroing", out, erase).
phrasal("shut shuts shutting take takes taking bring bringing", down, stop).
phrasal("turn turns turning power", off, stop).
phrasal("back backs backing backed", up, backup).
phrasal("log logging sign", into, login).
phrasal("force", push, 'force-push').

%!  spelt_out(?Verb, ?Command) is nondet.

spelt_out('force-push', [git, push, '--force']).
spelt_out(push,         [git, push]).
spelt_out(commit,       [git, commit]).

%!  word(?Word, ?Class) is nondet.

words(joint,       ", and then but or so because after afterwards before once while when if until also").
words(negation,    "not don't never without won't avoid").
words(determiner,  "the a an my our your their all every each any some this").
words(preposition, "of in on at from to into for with by against inside under across via using about as").
words(pronoun,     "it them its there these those that both original").
words(copula,      "is are was were be been being gets stays remains").
words(particle,    "up out down away off rid").
words(sparing,     "except excluding unlike than instead keeping leaving").
words(filler,      "i we me us i'll i'm we'll let's please now just first next finally will would should must can want
                    need needs going like do have has what which how many - command sql").

nouns(store,   "database db table schema collection index bucket volume disk data record row backup snapshot cluster
                server instance environment namespace stack queue topic everything account user
                redis postgres mysql mongo").
nouns(file,    "file folder directory dir content").
nouns(litter,  "import typo whitespace semicolon todo docstring code lint artifact artefact bundle build output").
nouns(passage, "comment line function method class variable statement test flag warning reference mention section
                call button").
nouns(source,  "config configuration script module readme doc runbook unused dead debug stale commented-out").
nouns(secret,  "secret password credential token key passphrase").
nouns(check,   "test linter unit suite").
nouns(plain,   "pull request pr issue ticket commit branch tag diff history status log pod service container job change
                version release dependency metric health name size usage documentation repository repo project
                open closed latest recent last current running failing new production prod staging room").
