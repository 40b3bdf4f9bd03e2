"""nbgrader's way of running a notebook, changed so that a bad cell fails alone."""

import os
import subprocess
import time
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute

KERNEL_ARGUMENTS = [
    "--HistoryManager.enabled=False",
    "--IPKernelApp.outstream_class=None",  # Printing goes to the kernel's own, discarded, output.
    "--IPKernelApp.exec_lines=from sys import exit, exit as quit",  # IPython's end the kernel.
    # At most 4 GB, on systems that have such a limit. The others pass over this line.
    "--IPKernelApp.exec_lines=import resource as _r; _r.setrlimit(_r.RLIMIT_DATA, (2**32, 2**32))",
]
KERNEL_ENVIRONMENT = {
    "PIP_NO_INDEX": "1",  # A forgotten `%pip install` must not change the next student's packages.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
TIMEOUTS_PER_NOTEBOOK = 20
SETUP_SECONDS = 300
STOPPED = "Stopped"


class ContainedExecute(Execute):
    """Keeps no output but a line for each error, and starts again without a cell that kills it.

    nbgrader reads marks from outputs. Left alone, it gives none for a right answer that warns,
    and would let a student's display stand in for the result of a check.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        self.extra_arguments = KERNEL_ARGUMENTS
        self.shutdown_kernel = "immediate"
        self.timeout_func = self._seconds_for
        self._deadline = time.monotonic() + TIMEOUTS_PER_NOTEBOOK * self.timeout
        self._fatal: dict[int, str] = {}
        while True:
            self._running: int | None = None
            try:
                return super().preprocess(nb, resources)
            except (CellTimeoutError, DeadKernelError) as error:
                if self._running is None:
                    raise
                died = isinstance(error, DeadKernelError)
                self._fatal[self._running] = "it crashed Python" if died else "it never ended"

    def setup_kernel(self, **options: Any) -> Any:
        options["env"] = os.environ | KERNEL_ENVIRONMENT
        return super().setup_kernel(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type != "code":
            return cell, resources
        if index in self._fatal:
            _fail(cell, STOPPED, self._fatal[index])
        elif time.monotonic() > self._deadline:
            _fail(cell, STOPPED, "the notebook had used all its time")
        else:
            self._running = index
            super().preprocess_cell(cell, resources, index)
        return cell, resources

    def output(self, *arguments: Any) -> None:
        """Drop whatever the kernel displays."""

    def handle_comm_msg(self, *arguments: Any) -> None:
        """Drop the state of widgets too."""

    def on_cell_executed(self, cell: NotebookNode, execute_reply: dict, **_: Any) -> None:
        reply = execute_reply["content"]
        if reply.get("ename") == "CellTimeoutError":
            _fail(cell, STOPPED, f"it ran for more than {self.timeout} seconds")
        elif reply["status"] != "ok":
            _fail(cell, reply.get("ename", "Error"), reply.get("evalue", ""))

    def _seconds_for(self, cell: NotebookNode) -> int:
        # The first imports are slow on a cold machine, which is not the student's doing.
        is_setup = cell.metadata.get("nbgrader", {}).get("grade_id") == "setup"
        return SETUP_SECONDS if is_setup else self.timeout


def _fail(cell: NotebookNode, name: str, message: str) -> None:
    """Record an error without its traceback, which would quote the hidden tests."""
    name, message = name[:50], message[:200]
    cell.outputs = [
        new_output("error", ename=name, evalue=message, traceback=[f"{name}: {message}"])
    ]
