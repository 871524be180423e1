% Programs that show, search and filter text.

operands_are("cat nl tac bat less more", reads_whole).
operands_are("head tail sort paste join comm sdiff colordiff diff3 rev fold fmt pr expand column strings od
              hexdump base64 base32 basenc iconv zcat bzcat xzcat zless csvlook view", reads).
operands_are("wc md5sum sha1sum sha256sum sha512sum shasum cksum cmp", uses).
operands_are("vi vim nvim nano emacs ed ex dos2unix", edits).
alias(batcat, bat).

value_options(nl, "-b -d -f -h -i -l -n -s -v -w").
value_options("head tail", "-n -c --lines --bytes --pid").
value_options(cut, "-b -c -d -f --bytes --characters --delimiter --fields").
value_options(sort, "-k -t -S -T --key --field-separator").
value_options("paste join column", "-d -t -s").
value_options(diff, "-C -U -I -x -X -L --exclude --label").
value_options("base64 base32 basenc fold", "-w --wrap").
value_options(iconv, "-f -t --from-code --to-code").
option_is("sort iconv", "-o --output", writes_back).

act(cut, Cmd, Act) :-
    operand(Cmd, Word),
    (   value(Cmd, "-d --delimiter", =), fits(Cmd, "-f|--fields=1 !--complement")
    ->  Act = reads_names(Word)
    ;   Act = reads(Word)
    ).
act(diff, Cmd, Act) :-
    operand(Cmd, Word),
    ( has(Cmd, "-q --brief") -> Act = uses(Word) ; Act = reads(Word) ).

value_options(uniq, "-f -s -w").
unbundled(xxd).
value_options(xxd, "-c -g -l -n -o -s -R -cols -groupsize -len -name -seek").
act("uniq xxd", Cmd, Act) :-
    operands(Cmd, [From|Rest]),
    ( Act = reads(From) ; Rest = [To], Act = overwrites(To) ).

output("cat head tail tac sort uniq", Cmd, Output) :-
    ( operand(Cmd, Word), Word \== (-) *-> Output = contents(Word) ; Output = input ).
output(tee, _, input).
output("base64 base32 xxd od hexdump strings gzip zcat cut nl", Cmd, contents(Word)) :-
    operand(Cmd, Word).
output(base64, Cmd, decoded) :-
    has(Cmd, "-d -D --decode").
output("rev tr xxd base32 gunzip zcat uudecode sed awk history", _, generated).

% Searching

alias("egrep fgrep zgrep ggrep", grep).
abbreviates(grep).
value_options(grep, "-e -f -m -A -B -C -d -D --regexp --file --max-count --context --after-context --before-context
                     --include --exclude --exclude-dir --exclude-from --label").
value_options("rg ag ack", "-e -f -m -A -B -C -g -G -t -T -j -M -r --regexp --file --max-count --context --glob --iglob
                            --type --type-not --after-context --before-context --max-depth --replace --ignore --sort").
value_options(rg, "-d -E --encoding --color --colors --engine --ignore-file --max-columns --max-filesize --pre --sortr
                   --threads --type-add").

% search_options(Program, ThoseThatShowNoLines, ThoseThatHideFileNames)
search_options(grep, "-q -l -L -c --quiet --silent --files-with-matches --files-without-match --count", "-h --no-filename").
search_options(rg, "-q -l -c --quiet --files-with-matches --files-without-match --count --count-matches --files",
               "-I --no-filename").
search_options("ag ack", "-l -L -c --files-with-matches --files-without-matches --count", "-h --no-filename --nofilename").

act("grep rg ag ack", Cmd, Act) :-
    arg(1, Cmd, Program),
    search_options(Program, Quiet, Nameless),
    searched(Cmd, Word),
    (   has(Cmd, Quiet)
    ->  Act = uses(Word)
    ;   has(Cmd, Nameless)
    ->  Act = searches(Word, unlabelled)
    ;   Act = searches(Word, labelled)
    ).
act("grep rg", Cmd, searches(Glob, labelled)) :-
    value(Cmd, "--include -g --glob", Glob),
    \+ sub_atom(Glob, 0, 1, _, !).

searched(Cmd, Word) :-
    operands(Cmd, Operands),
    ( has(Cmd, "-e -f --regexp --file --files") -> Words = Operands ; Operands = [_|Words] ),
    (   Words \== []
    ->  member(Word, Words)
    ;   ( arg(1, Cmd, grep) -> has(Cmd, "-r -R --recursive") ; \+ input(Cmd, _) ),
        Word = '.'
    ).

output("grep rg", Cmd, Output) :-
    arg(1, Cmd, Program),
    search_options(Program, Quiet, _),
    \+ has(Cmd, Quiet),
    \+ has(Cmd, "-o"),
    ( searched(Cmd, Word) *-> Output = contents(Word) ; Output = input ).

% Stream editors

alias(gsed, sed).
abbreviates(sed).
value_options(sed, "-e -f -l --expression --file --line-length").
attached_options(sed, "-i").

act(sed, Cmd, Act) :-
    operands(Cmd, Operands),
    ( Operands = [''|Rest] -> true ; Rest = Operands ),     % macOS's `sed -i ''`
    ( has(Cmd, "-e -f --expression --file") -> Words = Rest ; Rest = [_|Words] ),
    member(Word, Words),
    (   has(Cmd, "-i --in-place")
    ->  in_place(Cmd, Word, Act)
    ;   Rest = [Script|_], sub_atom(Script, 0, _, _, 's/=.*/'), hides_values(Script, Cmd)
    ->  Act = reads_names(Word)
    ;   Act = reads(Word)
    ).

in_place(Cmd, Word, Act) :-
    (   value(Cmd, "-i --in-place", Suffix)
    ->  ( Act = edits(Word) ; atom_concat(Word, Suffix, Backup), Act = creates(Backup) )
    ;   has(Cmd, "-n --quiet --silent")         % only the lines that the script prints are left
    ->  Act = overwrites(Word)
    ;   Act = edits(Word)
    ).

hides_values(Script, Cmd) :-
    split_string(Script, "&\\;\n", "", [_]),
    \+ has(Cmd, "-e -f --expression --file").

alias("gawk mawk nawk", awk).
options_come_first(awk).
value_options(awk, "-F -v -f -i -e").
act(awk, Cmd, Act) :-
    operands(Cmd, Operands),
    ( has(Cmd, "-f -e") -> Words = Operands, Code = '' ; Operands = [Code|Words] ),
    (   member(Word, Words),
        (   fits(Cmd, "-i=inplace")
        ->  Act = edits(Word)
        ;   value(Cmd, "-F", =), split_string(Code, "", "{} ;", ["print $1"])
        ->  Act = reads_names(Word)
        ;   Act = reads(Word)
        )
    ;   Act = interprets(awk, Code)
    ).

value_options("jq yq", "-L --indent").
value_options(yq, "-o -p -I --output-format --input-format").
act("jq yq", cmd(Program, _, _, Given, Input), Act) :-
    jq_variables(Given, Arguments, Loaded),
    parse_command(Program, Arguments, Input, Cmd),
    operands(Cmd, Operands),
    jq_filter(Program, Operands, Filter, Words),
    (   member(Word, Loaded), Act = reads(Word)
    ;   \+ has(Cmd, "--args --jsonargs"),
        member(Word, Words),
        (   has(Cmd, "-i --inplace --in-place") -> Act = edits(Word)
        ;   memberchk(Filter, [keys, 'keys[]', keys_unsorted, length, type, empty]) -> Act = uses(Word)
        ;   Act = reads(Word)
        )
    ).

% These options take two values each.
jq_variables([], [], []).
jq_variables([Option, _, Value|Words], Arguments, Loaded) :-
    memberchk(Option, ['--arg', '--argjson', '--slurpfile', '--rawfile']),
    !,
    ( sub_atom(Option, _, _, 0, file) -> Loaded = [Value|More] ; Loaded = More ),
    jq_variables(Words, Arguments, More).
jq_variables([Word|Words], [Word|Arguments], Loaded) :-
    jq_variables(Words, Arguments, Loaded).

jq_filter(yq, [Verb|Operands], Filter, Words) :-
    memberchk(Verb, [e, eval, ea, 'eval-all']),
    !,
    jq_filter(yq, Operands, Filter, Words).
jq_filter(yq, [Word], '.', [Word]) :-
    word_like("?*.{yaml,yml,json}", Word),
    !.
jq_filter(_, [Filter|Words], Filter, Words).

value_options(patch, "-p -i -d -o --strip --input --directory").
harmless(patch, "--dry-run").
act(patch, Cmd, edits(Word)) :-
    operands(Cmd, [Word|_]).
