"""One run of pytest under `--guard-wire`."""

from __future__ import annotations

import traceback
from typing import Any

import pytest

from guard.wire import summary
from guard.wire.evidence import Evidence
from guard.wire.exchange import Exchange, Response
from guard.wire.frameworks import Watchers
from guard.wire.imports import Importer
from guard.wire.judging import observations_of
from guard.wire.plan import Plan, ScanFailed, make_plan
from guard.wire.summary import Results

_WORKER_KEY = "guard_wire"


def start(config: pytest.Config) -> None:
    try:
        plan = make_plan(config.known_args_namespace.guard_root, config.invocation_params.dir, config.rootpath)
    except ScanFailed as error:
        raise pytest.UsageError(f"--guard-wire could not scan the project: {error}") from None
    run = Run(plan)
    config.pluginmanager.register(run, "guard-wire-run")
    config.add_cleanup(run.stop)


class Run:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._results = Results()
        self._test = ""
        self._watchers = Watchers(self._on_response)
        self._importer = Importer(plan, self._watchers.by_module())
        self._importer.install()

    def stop(self) -> None:
        self._importer.uninstall()
        self._watchers.detach()

    def _on_response(self, exchange: Exchange, response: Response) -> None:
        self._results.responses += 1
        if not exchange.events and response.status not in self._plan.statuses:
            return
        if exchange.endpoint.startswith("HEAD "):  # the client gets no body
            return
        try:
            for observation in observations_of(Evidence(self._plan, self._importer, exchange, response)):
                self._results.add(observation, exchange.endpoint, self._test)
        except Exception:  # a fault of the plugin must not change the test's outcome
            self._results.faults[traceback.format_exc()] = self._test

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._test = nodeid

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Take in the results of one of pytest-xdist's workers. One that crashed has none."""
        if dumped := getattr(node, "workeroutput", {}).get(_WORKER_KEY):
            self._results.merge(Results.loads(dumped))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._results.unwatched |= self._importer.without_probes()
        worker_output = getattr(session.config, "workeroutput", None)
        if worker_output is not None:
            worker_output[_WORKER_KEY] = self._results.dumps()
        elif self._results.fails and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if terminalreporter.config.option.collectonly:
            return
        terminalreporter.section("guard wire", red=self._results.fails)
        for line in summary.lines(self._plan, self._results):
            terminalreporter.line(line, red=line.startswith("FAILED"))
