"""The `oboete` command, with stand-ins for the models."""

from agent.cli import main
from agent.ends.calls import CallService
from tests.support.scripted import ScriptedLoader

if __name__ == "__main__":
    CallService.Loader = lambda settings, worker: ScriptedLoader(worker)
    main()
