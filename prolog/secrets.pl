:- module(secrets, [secret/1, plain_source/1, holds_token/1, holds_settings/1]).
:- use_module(library(lists), [member/2]).
:- use_module(paths).
:- use_module(places).
:- use_module(tables).

/** <module> Which files hold secrets, going by their names and places */

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  secret(+Path) is nondet.

secret(Path) :-
    \+ plain_source(Path),
    base_name(Path, Written),
    downcase_atom(Written, Name),
    extension(Name, Stem, Extension),
    \+ source_extension(Extension),
    holds_secrets(Path, Name, Stem, Extension),
    \+ harmless(Path, Name).

%!  plain_source(+Path) is semidet.
%   Source code, which is most of what an agent reads, and never secret.

plain_source(Path) :-
    sub_atom(Path, _, 3, 0, Ending),
    source_ending(Ending).

%!  holds_token(+Path) is semidet.
%   One credential for a web service, unlike a private key or a whole file of settings.

holds_token(Path) :-
    base_name(Path, Written),
    downcase_atom(Written, Name),
    extension(Name, Stem, _),
    ( sub_atom(Name, _, _, _, token) ; key_stem(Name) ; key_stem(Stem) ),
    !.

%!  holds_settings(+Path) is semidet.
%   Lines of NAME=value, as in `.env`.

holds_settings(Path) :-
    base_name(Path, Name),
    wildcard_match("{.env,.env[._-]*,*.env,.dev.vars}", Name).

holds_secrets(_, Name, _, _)         :- secret_name(Name).
holds_secrets(_, _, _, Extension)    :- secret_extension(Extension).
holds_secrets(Path, _, _, _)         :- place(Path, secret).
holds_secrets(_, _, Stem, _)         :- key_stem(Stem).
holds_secrets(_, Name, _, _) :-
    secret_prefix(Prefix),
    sub_atom(Name, 0, _, _, Prefix).
holds_secrets(_, _, Stem, Extension) :-
    data_extension(Extension),
    secret_stem(Ending),
    sub_atom(Stem, Before, _, 0, Ending),
    ( Before =:= 0 -> true ; Last is Before - 1, sub_atom(Stem, Last, 1, _, Mark), memberchk(Mark, [-, '_', '.']) ).
holds_secrets(_, Name, _, json) :-              % in YAML, it is a Kubernetes manifest
    account_prefix(Prefix),
    sub_atom(Name, 0, _, _, Prefix).
holds_secrets(Path, Name, _, _) :-
    folder_of(Path, Folder),
    base_name(Folder, secrets),
    \+ housekeeping(Name).
holds_secrets(_, _, Stem, Extension) :-
    backup_extension(Extension),
    secret(Stem).
holds_secrets(_, Name, _, _) :-               % a glob that could not be expanded, but is aimed at one
    is_glob(Name),
    sub_atom(Name, 0, 2, _, Start),
    \+ is_glob(Start),
    ( secret_name(Secret) ; secret_prefix(Secret) ; account_prefix(Secret) ),
    catch(wildcard_match(Name, Secret), error(_, _), fail).

harmless(Path, _) :-
    place(Path, public).
harmless(_, Name) :-
    name_word(Name, Word),
    public_word(Word),
    \+ sub_atom(Name, 0, _, _, '.env').
harmless(_, Name) :-
    name_word(Name, Word),
    template_word(Word),
    \+ ( extension(Name, _, Extension), memberchk(Extension, [pem, key]) ).   % example.com.key is real
harmless(_, Name) :-
    extension(Name, _, pem),
    name_word(Name, Word),
    certificate_word(Word),
    \+ sub_atom(Name, _, _, _, key).

name_word(Name, Word) :-
    split_string(Name, "._-", "", Strings),
    member(String, Strings),
    atom_string(Word, String).

secret_name(".env .netrc _netrc .pgpass .my.cnf .pypirc .git-credentials .htpasswd .vault-token .vault_pass .s3cfg
             .boto .dockercfg .secrets .token .dev.vars credentials credentials.json kubeconfig wallet.dat
             terraform.tfstate").

secret_extension("pem key p12 pfx p8 pkcs12 jks keystore ppk kdbx keytab env secret token").

% With any extension but that of source code, or none.
key_stem("api_key api-key apikey .api_key").

secret_prefix(".env. .env- .env_ id_rsa id_dsa id_ecdsa id_ed25519 ssh_host_ client_secret").
account_prefix("service-account service_account serviceaccountkey").

% Only as data: secrets.yaml holds secrets, and secrets.py handles them.
secret_stem("credentials credential creds secrets secret token api_key api_keys api-key private_key private-key
             access_keys accesskeys credentials.tfrc").

data_extension("json yaml yml toml ini txt csv conf cfg xml properties db tfvars").
backup_extension("bak backup old orig save").
source_ending(".py .js .ts .go .rs .rb .md .sh .cs .kt").
source_extension("py pyi js jsx mjs cjs ts tsx vue svelte go rs rb erb java kt scala c h cc cpp hpp cs php swift dart
                  ex lua sh tf bicep proto graphql md mdx rst html css scss").
housekeeping(".gitignore .gitkeep .gitattributes readme readme.txt makefile kustomization.yaml").

template_word("example examples sample template tmpl tpl dist defaults schema j2").
public_word("pub public pubkey").
certificate_word("cert certs certificate cacert ca chain fullchain bundle crt csr dhparam dhparams").
