import contextlib
import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, Self, TypeVar

import httpx

from . import generated
from ._errors import PlonkdError, ServerError, error_of
from ._files import Input, Reader, circuit_id
from ._progress import JobUpdate, Progress, Transfer
from ._retry import screen_response, with_retries
from .generated.api.circuits import create_circuit, get_circuit, get_verification_key
from .generated.api.jobs import cancel_job, get_job, get_job_proof
from .generated.api.proofs import check_witness, create_proof, prove
from .generated.models import CheckResult, Circuit, Job
from .generated.types import UNSET, File, Response

T = TypeVar("T")
Role = Literal["circuit", "witness"]

CONNECT_TIMEOUT = 30.0


@dataclass(frozen=True)
class Proved:
    proof: bytes
    """In bellman's binary form."""
    circuit_id: str
    timings: dict[str, float]
    """Milliseconds by stage."""
    insecure: bool
    """True on the development SRS, where anyone can forge proofs."""


@dataclass(frozen=True)
class _Order:
    job: bool = False
    priority: int | None = None
    idempotency_key: str | None = None


class Client:
    """Proves files on a plonkd server. It blocks, and threads can share it.

    `retry_for` is for how many seconds a failing request is repeated, and `timeout` how long the server may be silent.
    With `job=True` a method works through the queue, so that no connection lasts as long as a proof.
    """

    def __init__(
        self,
        url: str,
        api_key: str | None = None,
        *,
        retry_for: float = 600,
        timeout: float = 3600,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        if not re.match(r"https?://[^/]", url):
            raise ValueError("The server's URL must be like http://127.0.0.1:8080.")
        key = (api_key or "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise ValueError("The API key must be printable ASCII with no space.")
        options: dict[str, Any] = {
            "base_url": url,
            "headers": {"Authorization": f"Bearer {key}"} if key else {},
            "timeout": httpx.Timeout(timeout, connect=min(timeout, CONNECT_TIMEOUT)),
        }
        self.api = generated.Client(**options)
        """For the functions of `plonkd.generated.api`: this client's URL and key, without its retries and errors."""
        http = httpx.Client(**options, event_hooks={"response": [screen_response]})
        self._api = generated.Client(url, raise_on_unexpected_status=True).set_httpx_client(http)
        self._retry_for = retry_for
        self._report = on_progress or (lambda _: None)
        # A long poll returns only when the job ends, so progress needs short ones.
        self._poll_seconds = min(0.5 if on_progress else 20, timeout / 2)

    def register(self, circuit: Input, *, job: bool = False, priority: int | None = None) -> Circuit:
        """Uploads a circuit and sets it up, unless the server has it."""
        with self._open(circuit, "hash", "circuit") as file:
            known_id = circuit_id(file)
        if known_id:
            try:
                known = self._retry(partial(get_circuit.sync, known_id, client=self._api))
                if isinstance(known, Circuit) and not known.stale:
                    return known
            except ServerError as error:
                if error.code != "circuit-not-found":
                    raise
        result = self._upload(create_circuit.sync_detailed, circuit, "circuit", _Order(job, priority)).parsed
        return self._follow(result).circuit if isinstance(result, Job) else result

    def prove(
        self,
        circuit: Input | Circuit,
        witness: Input | None = None,
        *,
        job: bool = False,
        priority: int | None = None,
        idempotency_key: str | None = None,
    ) -> Proved:
        """Proves a witness of a circuit, which is registered first. An assembly is given alone, and is not stored.

        A later call with the same `idempotency_key` gets this call's job.
        """
        order = _Order(job, priority, idempotency_key)
        if witness is not None:
            answer = self._upload_witness(create_proof.sync_detailed, circuit, witness, order)
        elif isinstance(circuit, Circuit):
            raise ValueError("A stored circuit has no values. Give a witness too.")
        else:
            answer = self._upload(prove.sync_detailed, circuit, "circuit", order)
        if isinstance(answer.parsed, Job):
            ended = self._follow(answer.parsed)
            answer = self._retry(partial(get_job_proof.sync_detailed, ended.id, client=self._api), patient=True)
        timings = re.findall(r"(\w+);dur=([\d.]+)", answer.headers.get("server-timing", ""))
        return Proved(
            proof=answer.content,
            circuit_id=answer.headers["plonkd-circuit-id"],
            timings={stage: float(ms) for stage, ms in timings},
            insecure="plonkd-insecure" in answer.headers,
        )

    def check(
        self, circuit: Input | Circuit, witness: Input, *, job: bool = False, priority: int | None = None
    ) -> CheckResult:
        """Finds the rows that a witness fails, without proving."""
        result = self._upload_witness(check_witness.sync_detailed, circuit, witness, _Order(job, priority)).parsed
        return self._follow(result).check if isinstance(result, Job) else result

    def verification_key(self, circuit: Input | Circuit) -> bytes:
        """In bellman's binary form."""
        stored = circuit if isinstance(circuit, Circuit) else self.register(circuit)
        return self._retry(partial(get_verification_key.sync_detailed, stored.id, client=self._api)).content

    def close(self) -> None:
        self._api.get_httpx_client().close()
        self.api.get_httpx_client().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, source: Input, purpose: Literal["hash", "upload"], role: Role) -> Reader:
        return Reader(source, lambda read, total: self._report(Transfer(purpose, role, read, total)))

    def _upload_witness(
        self, operation: Callable[..., Response[Any]], circuit: Input | Circuit, witness: Input, order: _Order
    ) -> Response[Any]:
        # A missing witness is reported before a large circuit has gone up.
        self._open(witness, "upload", "witness").close()
        if not isinstance(circuit, Circuit):
            circuit = self.register(circuit, job=order.job, priority=order.priority)
        return self._upload(partial(operation, circuit.id), witness, "witness", order)

    def _upload(
        self, operation: Callable[..., Response[Any]], source: Input, role: Role, order: _Order
    ) -> Response[Any]:
        order = replace(order, idempotency_key=order.idempotency_key or str(uuid.uuid4()))

        def send() -> Response[Any]:
            with self._open(source, "upload", role) as file:
                return operation(
                    client=self._api,
                    body=File(payload=file),
                    prefer="respond-async" if order.job else UNSET,
                    priority=UNSET if order.priority is None else order.priority,
                    idempotency_key=order.idempotency_key,
                )

        return self._retry(send)

    def _follow(self, job: Job) -> Any:
        """Waits for a job to succeed. Ctrl-C cancels it."""
        poll = partial(get_job.sync, job.id, client=self._api, wait=self._poll_seconds)
        try:
            self._report(JobUpdate(job))
            while job.state in ("queued", "running"):
                job = self._retry(poll, patient=True)
                self._report(JobUpdate(job))
        except KeyboardInterrupt:
            with contextlib.suppress(httpx.HTTPError, PlonkdError):
                cancel_job.sync(job.id, client=self._api)
            raise
        if job.state == "succeeded":
            return job
        cancelled = {"status": 409, "code": "job-cancelled", "detail": f"Job {job.id} was cancelled."}
        raise error_of(job.error.to_dict() if job.error else cancelled)

    def _retry(self, send: Callable[[], T], patient: bool = False) -> T:
        return with_retries(send, self._retry_for, self._report, patient)
