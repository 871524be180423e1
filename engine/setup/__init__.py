"""Getting the guard running: SWI-Prolog and janus, the plugin in a Hermes home, and the checks of both.

Nothing here loads janus or rattler into the calling process: either may be missing, and either can crash.
"""
