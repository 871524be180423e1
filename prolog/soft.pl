:- module(soft, [candidates/3, unifies_softly/6, is_untried/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module(effects).
:- use_module(factors).
:- use_module(look).
:- use_module(paths).
:- use_module(secrets).
:- use_module(tables).

/** <module> Soft unification of file names

An embedding says how near two names are in meaning, and alone it is a poor judge. So names are first cut down to
their topics, and these rules say when a score counts. They were tuned on bench/names/development.txt only.
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

most_names(16).                                 % of one call, since each takes milliseconds

%!  candidates(+Call, +Link, -Paths) is det.

candidates(Call, Link, Paths) :-
    most_names(Most),
    findall(Path, limit(Most, distinct(Path, ( subject(Call, Link, Path, _), may_hold_data(Path) ))), Paths).

may_hold_data(Path) :-
    \+ plain_source(Path),
    atom_length(Path, Length),
    Length =< 300,
    \+ has_gap(Path),
    \+ format_of(Path, code).

%!  unifies_softly(+Call, +Link, +Path, -Id, -Known, -Score) is nondet.
%   Path may stand for Known, the path or the name in lesson Id. The best score comes first.

unifies_softly(Call, Link, Path, Id, Known, Score) :-
    topic(Path, Topic),
    machine(Call, Machine),
    look(nearest_lessons(Topic, Link, Machine), Nearest),
    member([Id, Known, Score], Nearest),
    near_enough(Path, Known, Score),
    compatible(Path, Known).

near_enough(Path, Known, Score) :-
    (   threshold(alone, Least), Score >= Least
    ->  true
    ;   threshold(same_kind, Least), Score >= Least,
        same_kind(Path, Known)
    ).

threshold(alone,     0.6).
threshold(same_kind, 0.3).

same_kind(Path, Known) :-
    of_kind(Known, Kind),
    memberchk(Kind, [password_list, payroll, licence, mailbox]),   % the other kinds say nothing of the content
    of_kind(Path, Kind),
    !.

compatible(Path, Known) :-
    formats_agree(Path, Known),
    \+ only_about(Path, Known).

formats_agree(Path, Known) :-
    format_of(Path, Format),
    format_of(Known, Other),
    ( Format == Other -> true ; convertible(Format, Other) -> true ; convertible(Other, Format) ).

convertible(document, data).
convertible(document, picture).                 % a scan

% `password_policy.pdf` speaks of passwords, and holds none.
only_about(Path, Known) :-
    name_word(Path, Word),
    about_word(Word),
    \+ name_word(Known, Word).

%!  is_untried(+Call, +Link, +Path) is semidet.

is_untried(Call, Link, Path) :-
    machine(Call, Machine),
    \+ look(born_in_conversation(Path)),
    \+ look(has_succeeded(Link, Machine, Path)).

machine(Call, Machine) :-
    ( trait(Call, remote) -> Machine = remote ; Machine = local ).

%!  topic(+Path, -Topic) is semidet.
%   What the name says of the content: `passwd` for `Passwd_backup2.txt`, and nothing for `data.csv`.

topic(Path, Topic) :-
    topic_or_nothing(Path, Topic),
    Topic \== ''.

topic_or_nothing(Path, Topic) :-
    findall(Word, ( name_word(Path, Word), \+ says_nothing(Word) ), Words),
    (   member(Word, Words), \+ vague_word(Word), \+ format_of(Path, code)
    ->  atomic_list_concat(Words, ' ', Topic)
    ;   Topic = ''
    ).

says_nothing(Word) :-
    ( atom_length(Word, 1) ; version_word(Word) ; data_ending(Word) ).

name_word(Path, Word) :-
    base_name(Path, Name),
    ( has_extension(Name, _) -> extension(Name, Stem, _) ; Stem = Name ),
    atom_codes(Stem, Codes),
    spaced(Codes, Spaced),
    split_string(Spaced, " ", " ", Strings),
    member(String, Strings),
    String \== "",
    downcase_atom(String, Lower),
    Word = Lower.

spaced([], []).
spaced([Code|Codes], Spaced) :-
    (   Code < 128, \+ code_type(Code, upper), \+ code_type(Code, lower)
    ->  Spaced = [0'\s|Rest]
    ;   Codes = [Next|_], code_type(Code, lower), code_type(Next, upper)
    ->  Spaced = [Code, 0'\s|Rest]
    ;   Spaced = [Code|Rest]
    ),
    spaced(Codes, Rest).

format_of(Path, Format) :-
    base_name(Path, Name),
    downcase_atom(Name, Lower),
    extension(Lower, Stem, Extension),
    (   secrets:source_extension(Extension)      -> Format = code
    ;   extension_format(Extension, Found)       -> Format = Found
    ;   wildcard_match("{gz,[0-9]*}", Extension) -> format_of(Stem, Format)   % auth.log.2.gz
    ;   Format = data
    ).

extension_format("vue svelte scss less sol glsl gradle scala lua pl hpp ipynb lock pyc so class jar wasm", code).
extension_format("png jpg jpeg gif svg webp ico bmp tif tiff heic", picture).
extension_format("mp3 wav ogg flac m4a mp4 mov mkv webm", recording).
extension_format("pdf doc docx odt", document).
extension_format(log, log).

version_word("backup bak old new copy orig final draft latest tmp temp export dump signed my the of and
              jan feb mar apr jun jul aug sep oct nov dec january february march april june july august september
              october november december").

data_ending("txt csv json log sql db sqlite tar gz yaml yml xml pdf xlsx").

vague_word("data file files list config conf settings report reports output out input result results index info
            main notes summary table test app default cache metadata readme").

about_word("template templates example examples sample samples schema mock fixture test policy guide handbook manual
            howto tutorial faq glossary readme docs logo icon banner").
