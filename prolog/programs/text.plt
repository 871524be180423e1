:- begin_tests(text).

test(searching) :-
    asks(reads_secret, ["rg -L KEY .env", "rg -d 2 KEY .env", "rg -E utf-8 KEY .env", "rg -LN --color never KEY .env"]),
    allows([ "grep -L KEY .env", "ag -L KEY .env", "rg -l KEY .env", "rg --files-without-match KEY .env", "rg -d 2 .env src",
             "rg -E latin1 .env src"
           ]).

test(json) :-
    asks(reads_secret,
         [ "jq . credentials.json package.json", "jq -s --arg a b . credentials.json a.json", "yq secrets.yaml",
           "jq -n --rawfile k .env '$k'", "jq -f pick.jq credentials.json", "yq e -o json . secrets.yaml a.yaml"
         ]),
    allows(["jq .env package.json", "jq --arg a b .env package.json", "yq eval .env a.yaml", "jq -n '$ARGS' --args .env"]).

test(writing_back) :-
    asks(only_copy,
         [ "sort -o notes.md README.md", "sort README.md | sponge notes.md", "sed -n -i s/a/b/ notes.md",
           "sed -ni 1p notes.md", "xxd -r -p dump.hex notes.md", "iconv -f latin1 -o notes.md README.md",
           "date | sponge notes.md; cat notes.md"
         ]),
    allows([ "sort -o notes.md notes.md", "grep -v x notes.md | sponge notes.md", "sort < notes.md | sponge notes.md",
             "date | sponge -a notes.md", "sed -n -i.bak 1p notes.md", "sed -n -i 1p README.md", "xxd -l 16 notes.md"
           ]).

:- end_tests(text).
