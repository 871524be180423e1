% Programs that show, search and filter text.

operands_are("cat nl tac bat less more", reads_whole).
operands_are("head tail cut sort paste join comm diff sdiff colordiff diff3 rev fold fmt pr expand column strings od
              hexdump xxd base64 base32 basenc iconv zcat bzcat xzcat zless csvlook view", reads).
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
option_is("sort iconv", "-o --output", edits).

value_options(uniq, "-f -s -w").
act(uniq, Cmd, Act) :-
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

act("grep rg ag ack", Cmd, Act) :-
    searched(Cmd, Word),
    (   has(Cmd, "-q -l -L -c --quiet --silent --files-with-matches --files-without-match --count --files")
    ->  Act = uses(Word)
    ;   has(Cmd, "-h --no-filename")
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
    \+ has(Cmd, "-q -l -L -c -o"),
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
    ->  ( Act = edits(Word) ; value(Cmd, "-i --in-place", Suffix), backup(Word, Suffix, Act) )
    ;   Act = reads(Word)
    ).

backup(Word, Suffix, creates(Backup)) :-
    atom_concat(Word, Suffix, Backup).

alias("gawk mawk nawk", awk).
options_come_first(awk).
value_options(awk, "-F -v -f -i -e").
act(awk, Cmd, Act) :-
    operands(Cmd, Operands),
    ( has(Cmd, "-f -e") -> Words = Operands, Code = '' ; Operands = [Code|Words] ),
    (   member(Word, Words),
        ( fits(Cmd, "-i=inplace") -> Act = edits(Word) ; Act = reads(Word) )
    ;   Act = interprets(awk, Code)
    ).

value_options("jq yq", "-f --from-file --indent").
act("jq yq", Cmd, Act) :-
    operands(Cmd, [_|Words]),
    last(Words, Word),
    ( has(Cmd, "-i --inplace --in-place") -> Act = edits(Word) ; Act = reads(Word) ).

value_options(patch, "-p -i -d -o --strip --input --directory").
harmless(patch, "--dry-run").
act(patch, Cmd, edits(Word)) :-
    operands(Cmd, [Word|_]).
