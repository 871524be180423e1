% Archives, compression and encryption. An archive is a copy of what went into it.

alias("gtar bsdtar", tar).
abbreviates(tar).
value_options(tar, "-f -C -T -X -I -b -g -H -N --file --directory --files-from --exclude --exclude-from --use-compress-program
                    --strip-components --transform --owner --group --mode --mtime --sort --format --to-command").

act(tar, Given, Act) :-
    tar_command(Given, Cmd, Archive),
    tar_act(Cmd, Archive, Act).
output(tar, Given, contents(Word)) :-
    tar_command(Given, Cmd, -),
    tar_member(Cmd, Word).

tar_act(Cmd, Archive, Act) :-
    tar_member(Cmd, Word),
    (   ( has(Cmd, "-c --create") -> Act = copies(Word, Archive) ; Act = keeps_existing(copies(Word, Archive)) )
    ;   has(Cmd, "--remove-files"), Act = removes_tree(Word)
    ).
tar_act(Cmd, Archive, edits(Archive)) :- has(Cmd, "--delete").
tar_act(Cmd, _, interprets(shell, Line)) :- value(Cmd, "--to-command", Line).
tar_act(Cmd, Archive, Act) :-
    has(Cmd, "-x --extract --get"),
    (   Act = uses(Archive)
    ;   has(Cmd, "-O --to-stdout") -> operand(Cmd, Word), Act = reads(Word)
    ;   value(Cmd, "-C --directory", Folder), unpacks_into(Folder, Act)
    ).

tar_member(Cmd, Word) :-
    has(Cmd, "-c -r -u --create --append --update"),
    operand(Cmd, Name),
    (   \+ is_path(Name), value(Cmd, "-C --directory", Folder)
    ->  ( Name == '.' -> Word = Folder ; atomic_list_concat([Folder, Name], /, Word) )
    ;   Word = Name
    ).

% In the old style, `tar cfC a.tar src`, the letters come first and their values follow in order.
tar_command(Given, Cmd, Archive) :-
    Given = cmd(_, _, _, [First|Words], Input),
    (   sub_atom(First, 0, 1, _, -)
    ->  Cmd = Given
    ;   atom_chars(First, Letters), tar_options(Letters, Words, Arguments), parse_command(tar, Arguments, Input, Cmd)
    ),
    ( value(Cmd, "-f --file", Named) -> Archive = Named ; Archive = (-) ).

tar_options([], Words, Words).
tar_options([Letter|Letters], Words, [Option|Arguments]) :-
    atom_concat(-, Letter, Option),
    ( sub_atom(fCTXIbgHN, _, 1, _, Letter), Words = [Value|Rest] -> Arguments = [Value|More] ; Rest = Words, Arguments = More ),
    tar_options(Letters, Rest, More).

unpacks_into(Folder, appends(Folder)) :-        % software is meant to be unpacked in these
    \+ word_like("/{opt,srv,mnt,usr/local}{,/}", Folder).

value_options(zip, "-b -n -t -P --password").
act(zip, Cmd, Act) :-
    arguments(Cmd, Arguments),
    ( append(Kept, [Option|_], Arguments), memberchk(Option, ['-x', '--exclude']) -> true ; Kept = Arguments ),
    parse_command(zip, Kept, '', Packing),
    operands(Packing, [Archive|Words]),
    (   has(Cmd, "-d --delete")
    ->  Act = edits(Archive)
    ;   member(Word, Words),
        ( Act = keeps_existing(copies(Word, Archive)) ; has(Cmd, "-m --move"), Act = removes_tree(Word) )
    ).
output(zip, Cmd, contents(Word)) :- operands(Cmd, [-|Words]), member(Word, Words).

value_options(unzip, "-d -P").
act(unzip, Cmd, Act) :-
    (   has(Cmd, "-p -c")
    ->  operand(Cmd, Word), Act = reads(Word)
    ;   value(Cmd, "-d", Folder), unpacks_into(Folder, Act)
    ).

alias("7za 7zr 7zz", '7z').
unbundled('7z').
act('7z', Cmd, Act) :-
    operands(Cmd, [Verb, Archive|Words]),
    memberchk(Verb, [a, u]),
    member(Word, Words),
    ( Act = keeps_existing(copies(Word, Archive)) ; has(Cmd, "-sdel"), Act = removes_tree(Word) ).

% Compressors, which put their result in the file's place

compressor_ending("gzip pigz gunzip", gz).
compressor_ending("bzip2 bunzip2", bz2).
compressor_ending("xz unxz", xz).
compressor_ending("zstd unzstd", zst).
value_options("gzip gunzip pigz xz unxz zstd unzstd", "-S -T -p -o --suffix --threads").
act("gzip pigz gunzip bzip2 bunzip2 xz unxz zstd unzstd", Cmd, Act) :-
    \+ has(Cmd, "-t -l --test --list"),
    operand(Cmd, Word),
    (   has(Cmd, "-c --stdout --to-stdout")
    ->  Act = reads(Word)
    ;   compressed_name(Cmd, Word, Ending, Result),
        ( ( has(Cmd, "-k --keep") ; Ending == zst, \+ has(Cmd, "--rm") ) -> Plain = copies(Word, Result) ; Plain = moves(Word, Result) ),
        ( has(Cmd, "-f --force") -> Act = Plain ; Act = keeps_existing(Plain) )
    ).
output("pigz bzip2 xz zstd", Cmd, contents(Word)) :- operand(Cmd, Word).

compressed_name(Cmd, Word, Ending, Result) :-
    arg(1, Cmd, Program),
    compressor_ending(Program, Ending),
    (   value(Cmd, "-o", Named)
    ->  Result = Named
    ;   ( has(Cmd, "-d --decompress") ; sub_atom(Program, _, _, _, un) )
    ->  extension(Word, Result, _)
    ;   atomic_list_concat([Word, Ending], '.', Result)
    ).

% OpenSSL

unbundled(openssl).
value_options(openssl, "-in -out").
option_is(openssl, "-key -inkey -signkey -CAkey", uses).
option_is(openssl, "-keyout", overwrites).
act(openssl, Cmd, Act) :-
    ( value(Cmd, "-out", To) -> true ; To = (-) ),
    (   openssl_passes_on(Cmd, Word)
    ->  Act = copies(Word, To)
    ;   ( Act = overwrites(To) ; value(Cmd, "-in", Word), Act = uses(Word) )
    ).
output(openssl, Cmd, contents(Word)) :- openssl_passes_on(Cmd, Word).
output(openssl, Cmd, Output) :-
    has(Cmd, "-d"),
    ( ( fits(Cmd, "base64") ; fits(Cmd, "enc -base64|-a !-k|-pass") ) -> Output = decoded ; Output = generated ).

openssl_passes_on(Cmd, Word) :-
    fits(Cmd, "enc|base64|aes*|des*|rsa|dsa|ec|pkey|pkcs8|pkcs12 !-pubout|-pubin|-nokeys|-export"),
    \+ fits(Cmd, "-noout !-text"),
    value(Cmd, "-in", Word).
