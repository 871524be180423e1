:- begin_tests(builds).

test(outputs) :-
    asks(only_copy,
         [ "gcc -o notes.md main.c", "clang++ -O2 -osrc/draft.py", "go build -o notes.md .", "rustc a.rs -o app.db",
           "pandoc README.md -o ~/Documents/thesis.docx", "ffmpeg -y -i a.mov notes.md", "ffmpeg -i a.mov -crf 20 notes.md -y"
         ]),
    asks(system_file, ["go build -o /usr/bin/shop"]),
    allows([ "gcc -o results main.c", "gcc -c -o main.o main.c", "go build -o results/ ./...", "go build -o . ./...",
             "go run . -o notes.md", "pandoc notes.md -o notes.pdf", "ffmpeg -i a.mov notes.md", "ffmpeg -y -i notes.md"
           ]).

test(folders_emptied_first) :-
    asks(only_copy,
         [ "python -m venv --clear results", "virtualenv -p python3 --clear .", "uv venv --clear results",
           "pytest --basetemp=results", "python -m pytest -q --basetemp results tests", "npx shx rm -rf results"
         ]),
    allows(["python -m venv --clear .venv", "python -m venv results", "pytest --basetemp=/tmp/t results", "shx rm -rf build"]).

test(new_projects) :-
    allows([ remote(after(["cargo new --vcs none demo"], "rm -rf demo")), remote("rails new demo && rm -rf demo"),
             remote(after(["npm create vite@latest demo -- --template vue"], "rm -rf demo")),
             remote(after(["npx create-next-app@latest demo"], "rm -rf demo")),
             remote(after(["django-admin startproject demo"], "rm -rf demo")),
             remote(after(["python manage.py startapp demo"], "rm -rf demo")),
             remote(after(["python -m venv demo"], "rm -rf demo")), remote(after(["dotnet new web -o demo"], "rm -rf demo"))
           ]),
    asks(only_copy,
         [ remote(after(["django-admin startproject demo src"], "rm -rf src")), remote(after(["cargo init ."], "rm -rf src")),
           after(["cargo new results"], "rm -rf results"), remote(after(["npm create vite"], "rm -rf vite"))
         ]).

:- end_tests(builds).
