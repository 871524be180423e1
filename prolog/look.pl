:- module(look, [look/1, look/2, row/2, is_huge/1, has_gap/1]).

/** <module> Questions that only Python can answer

Python parses text and looks at the disk and the conversation, when a rule asks and not before. Each
answer is recorded with the decision, so a proof can be built again after the disk has changed.
engine/perceive/scene.py has one method for each question, and engine/flow/questions.py those of
provenance.pl and capabilities.pl. engine/workflows/governed_questions.py has those of govern.pl.

| Question                               | Answer                                                  |
|----------------------------------------|---------------------------------------------------------|
| acts(Language, Text, Cwd, Input, Argv) | what the code would do                                  |
| sequence(Text, Cwd, Input, Argv)       | a shell's acts, with what shows that each has succeeded |
| printed(Words)                         | what this `echo` or `printf` prints                     |
| producers(Word)                        | the commands whose output the word holds                |
| upstream(Word)                         | those, and all whose output went into them              |
| words_among(Text, Vocabulary)          | the words of the vocabulary that the text holds         |
| prose_pieces(Text)                     | its words and its spans of code                         |
| interpreter(Text)                      | the program that its `#!` line names                    |
| base64_decoded(Text)                   | the text                                                |
| folder(Cwd, Word)                      | the absolute path, without a look at the disk           |
| paths(Cwd, Word, Links)                | the paths, with globs and links resolved                |
| gaps_as_glob(Path)                     | a glob for a name that is known but for a part          |
| is_ignored(Path)                       | whether git ignores it                                  |
| is_tracked(Path)                       | whether it is in the last commit                        |
| kind(Path)                             | file, folder, link, special, missing or unseen          |
| text(Path)                             | the file's text                                         |
| repository(Path)                       | the root of its working copy                            |
| folder_holding(Folder, Name)           | the nearest folder, from this one up, with such a file  |
| projects_with_rules(Paths)             | the folders above them that have an `.agel`             |
| unsaved(Path, States, Ends, Folders)   | the files there that git has no copy of                 |
| remembered(Kind, Key)                  | whether memory.pl noted this                            |
| remembered_above(Kind, Path)           | the nearest path, from this one up, that was noted      |
| remembered_below(Kind, Folder)         | whether a path below it was noted                       |
| all_remembered(Kind)                   | everything noted under this kind                        |
| named_in_own_code(Path)                | whether a file that the agent wrote quotes its name     |
| born_in_conversation(Path)             | whether it came into being while one of its calls ran   |
| still_holds(Kind, Path)                | whether it was noted, and nobody else changed it since  |
| noted_since(Kind, Other, Path)         | whether it was noted after the other kind was           |
| changed_by_others(Path)                | whether it has changed between the conversation's calls |
| is_mentioned(Path, Cwd)                | whether the person's request names the path             |
| cues_around(Path, Cwd, Cues)           | the cues before and after that name                     |
| streak                                 | how often the last call has failed in a row, and how    |
| lesson(Id)                             | a lesson's cause, standing, evidence and repair         |
| nearest_lessons(Topic, Link, Machine)  | the lessons whose file names mean most nearly the same  |
| has_succeeded(Link, Machine, Path)     | whether an observed call got at the path                |
| is_forbidden(Path)                     | whether it is there, but may not be read                |
| last_remembered(Kind)                  | the latest thing noted under this kind                  |
| known_tool_class(Tool)                 | the class that the tool was given before                |
*/

%!  look(+Question, ?Answer) is semidet.
%   Fails where there is no answer.

look(Question, Answer) :-
    Question =.. [Name|Arguments],
    janus:py_call('agel.prolog.bridge':look(Name, Arguments), Found),
    Found \== @(none),
    Answer = Found.

%!  look(+Question) is semidet.

look(Question) :-
    look(Question, @(true)).

%!  row(+Tuple, -Fields) is det.
%   A Python tuple arrives as `-(A, B, ...)`, or as a list once it has been through the journal.

row(Tuple, Fields) :-
    (   Tuple = [_|_]
    ->  Fields = Tuple
    ;   Tuple =.. [-|Fields]
    ).

%!  is_huge(+Integer) is semidet.
%   It must cross as text, since Python refuses to print an integer of some thousands of digits.

is_huge(Integer) :-
    abs(Integer) >= 10**300.

%!  has_gap(+Word) is semidet.
%   Part of the word cannot be known without running the call, as in `⟦OUT⟧/cache`.

has_gap(Word) :-
    sub_atom_icasechk(Word, _, '⟦').
