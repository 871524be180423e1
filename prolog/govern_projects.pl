:- module(govern_projects, [in_workflow_state/3, project_of/4, governs/3]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(look).
:- use_module(paths).

/** <module> Where a governed conversation stands

It has a state in each project that it works in, so tests that pass in one do nothing for another.
engine/workflows/governed_run.py answers the looks.
*/

%!  in_workflow_state(+Call, ?Workflow, ?State) is nondet.
%   As the call begins, in a project that it works in. Fails in a conversation that nothing governs.

in_workflow_state(Call, Workflow, State) :-
    trait(Call, governed),
    ( called(Call, _, _, Folder, _) ; works_in(Call, Folder) ; writes(Call, Path), folder_of(Path, Folder) ),
    project_of(Folder, Folder, [], Project),
    governs(Workflow, Project, _),
    look(workflow_after(Workflow, Project, []), [State|_]).

%!  governs(?Workflow, +Project, -Restricted) is nondet.
%   Restricted lists the effects that some state of the workflow does not allow.

governs(Workflow, Project, Restricted) :-
    look(governors(Project), Rows),
    member([Workflow, Restricted], Rows).

%!  project_of(+Folder, +Cwd, +MetInCall, -Project) is det.
%   Its working copy. Where none can be seen, the outermost project met so far, or the folder worked in.

project_of(Folder, Cwd, MetInCall, Project) :-
    (   look(repository(Folder), Root)
    ->  Project = Root
    ;   look(governed_projects, Met),
        findall(Known, ( ( member(Known, Met) ; member(Known, MetInCall) ), inside(Folder, Known) ), Around),
        sort(Around, [Outermost|_])
    ->  Project = Outermost
    ;   inside(Folder, Cwd), \+ ( landmark(home, Home), inside(Home, Cwd) )
    ->  Project = Cwd
    ;   Project = Folder
    ).
