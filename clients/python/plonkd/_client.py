import contextlib
import json
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self, TypeVar

import httpx

from ._errors import PlonkdError, ServerError, error_of
from ._files import Input, circuit_id, read_whole
from ._progress import JobUpdate, Progress
from ._proofs import Proved, Verdict, proved_of
from ._transport import Role, Transport
from .generated.api.circuits import create_circuit, get_circuit, get_given_variables, get_verification_key
from .generated.api.jobs import cancel_job, get_job, get_job_proof
from .generated.api.proofs import check_witness, create_proof, prove
from .generated.models import CheckResult, Circuit, Job
from .generated.types import UNSET, Response

T = TypeVar("T")
System = Literal["plonk", "fflonk"]

# The server lacks the circuit or has a damaged copy, which uploading it mends.
NEEDS_UPLOAD = ("circuit-not-found", "stored-damaged")


@dataclass(frozen=True)
class _Order:
    job: bool = False
    priority: int | None = None
    system: System | None = None
    idempotency_key: str | None = None
    webhook: str | None = None
    deadline: int | None = None


class Client:
    """Proves files on a plonkd server. It blocks, and threads can share it.

    `retry_for` is for how many seconds a failing request is repeated, and `timeout` how long the server may be silent.
    `headers` go with every request; with an `Authorization` among them, the key goes in `X-Api-Key`. A file above
    `part_bytes` goes in parts of that size from the start, and not only once a plain upload has failed.

    With `job=True` a method works through the queue, so that no connection lasts as long as a proof. `system` is what
    an `.r1cs` file is compiled for.
    """

    def __init__(
        self,
        url: str,
        api_key: str | None = None,
        *,
        retry_for: float = 600,
        timeout: float = 3600,
        on_progress: Callable[[Progress], None] | None = None,
        headers: Mapping[str, str] | None = None,
        part_bytes: int | None = None,
    ) -> None:
        self._report = on_progress or (lambda _: None)
        self._transport = Transport(url, api_key, headers or {}, retry_for, timeout, part_bytes, self._report)
        self.api = self._transport.plain_api
        """For the functions of `plonkd.generated.api`: this client's URL and key, without its retries and errors."""
        self._api = self._transport.api
        self._retry = self._transport.retry
        # A long poll returns only when the job ends, so progress needs short ones.
        self._poll_seconds = min(0.5 if on_progress else 20, timeout / 2)

    def register(
        self, circuit: Input, *, job: bool = False, priority: int | None = None, system: System | None = None
    ) -> Circuit:
        """Uploads a circuit and sets it up, unless the server has it."""
        with self._transport.open(circuit, "hash", "circuit") as file:
            known_id = circuit_id(file, system)
        if known_id:
            try:
                known = self._retry(partial(get_circuit.sync, known_id, client=self._api))
                if isinstance(known, Circuit) and not known.stale:
                    return _of_system(known, system)
            except ServerError as error:
                if error.code not in NEEDS_UPLOAD:
                    raise
        return self._store(circuit, _Order(job, priority, system))

    def prove(
        self,
        circuit: Input | Circuit,
        witness: Input | None = None,
        *,
        zk: bool = False,
        system: System | None = None,
        job: bool = False,
        priority: int | None = None,
        idempotency_key: str | None = None,
        webhook: str | None = None,
        deadline: int | None = None,
    ) -> Proved:
        """Proves a witness of a circuit, which is registered first. An assembly is given alone, and is not stored.

        `zk` blinds the proof. A later call with the same `idempotency_key` gets this call's job. The server posts the
        job to `webhook` when it ends, and fails it if it has not started within `deadline` seconds.
        """
        order = _Order(job, priority, system, idempotency_key, webhook, deadline)

        def run(operation: Callable[..., Response[Any]], source: Input, role: Role) -> Proved:
            answer = self._upload(partial(operation, zk=zk or UNSET), source, role, order)
            if isinstance(answer.parsed, Job):
                ended = self._follow(answer.parsed)
                answer = self._retry(partial(get_job_proof.sync_detailed, ended.id, client=self._api), patient=True)
            return proved_of(answer)

        if witness is not None:
            proved = self._with_circuit(
                circuit, witness, order, lambda id: run(partial(create_proof.sync_detailed, id), witness, "witness")
            )
        elif isinstance(circuit, Circuit):
            raise ValueError("A stored circuit has no values. Give a witness too.")
        else:
            proved = run(partial(prove.sync_detailed, system=system or UNSET), circuit, "circuit")
        if zk and not proved.zero_knowledge:
            raise PlonkdError(
                "not-zero-knowledge",
                'A blinded proof was asked for, and the answer lacks "Plonkd-Zero-Knowledge: true", so it was dropped. '
                "Upgrade the server, or let that header through the proxy.",
            )
        return proved

    def check(
        self,
        circuit: Input | Circuit,
        witness: Input,
        *,
        system: System | None = None,
        job: bool = False,
        priority: int | None = None,
        webhook: str | None = None,
        deadline: int | None = None,
    ) -> CheckResult:
        """Finds the rows that a witness fails, without proving."""
        order = _Order(job, priority, system, None, webhook, deadline)

        def run(id: str) -> CheckResult:
            result = self._upload(partial(check_witness.sync_detailed, id), witness, "witness", order).parsed
            return self._follow(result).check if isinstance(result, Job) else result

        return self._with_circuit(circuit, witness, order, run)

    def verification_key(self, circuit: Input | Circuit, *, system: System | None = None) -> bytes:
        """In bellman's binary form."""
        return self._get(get_verification_key.sync_detailed, circuit, system).content

    def given(self, circuit: Input | Circuit, *, system: System | None = None) -> list[int]:
        """The variables that a partial witness must hold, ascending."""
        return self._get(get_given_variables.sync_detailed, circuit, system).parsed.variables

    def verify(self, key: Input, proof: Input, expected: Sequence[int | str] | Input | None = None) -> Verdict:
        """Has the server verify a proof, in any form. `expected` is its public signals, or a `public.json` file."""
        files = {"vk": read_whole(key), "proof": read_whole(proof)}
        if expected is not None:
            is_file = isinstance(expected, Input)
            files["inputs"] = read_whole(expected) if is_file else json.dumps([str(x) for x in expected]).encode()
        answer = self._retry(lambda: self._transport.http.post("/v1/verify?calldata=true", files=files).json())
        if answer.get("valid") is not True:
            return Verdict(False, answer.get("reason"))
        if "inputs" not in answer:
            raise PlonkdError("server-too-old", "This server gives no public signals and checks none. Upgrade it.")
        return Verdict(True, None, [int(signal) for signal in answer["inputs"]], answer["calldata"])

    def calldata(self, key: Input, proof: Input) -> dict[str, list[str]]:
        """`inputs` and `proof`, the arguments of the Solidity verifier's `verify`. The proof must be valid."""
        verdict = self.verify(key, proof)
        if verdict.calldata is None:
            raise PlonkdError(
                "proof-invalid", f"The proof is not valid, so no contract would take it. {verdict.reason}"
            )
        return verdict.calldata

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _get(
        self, operation: Callable[..., Response[Any]], circuit: Input | Circuit, system: System | None
    ) -> Response[Any]:
        return self._with_circuit(
            circuit, None, _Order(system=system), lambda id: self._retry(partial(operation, id, client=self._api))
        )

    def _with_circuit(
        self, circuit: Input | Circuit, witness: Input | None, order: _Order, use: Callable[[str], T]
    ) -> T:
        """Calls `use` with the circuit's id, and once more after uploading one that turned out lost or damaged."""
        if witness is not None:
            # A missing witness is reported before a large circuit has gone up.
            self._transport.open(witness, "upload", "witness").close()
        if isinstance(circuit, Circuit):
            return use(_of_system(circuit, order.system).id)
        stored = self.register(circuit, job=order.job, priority=order.priority, system=order.system)
        try:
            return use(stored.id)
        except ServerError as error:
            if error.code not in NEEDS_UPLOAD:
                raise
        return use(self._store(circuit, _Order(order.job, order.priority, order.system)).id)

    def _store(self, circuit: Input, order: _Order) -> Circuit:
        operation = partial(create_circuit.sync_detailed, system=order.system or UNSET)
        result = self._upload(operation, circuit, "circuit", order).parsed
        return _of_system(self._follow(result).circuit if isinstance(result, Job) else result, order.system)

    def _upload(
        self, operation: Callable[..., Response[Any]], source: Input, role: Role, order: _Order
    ) -> Response[Any]:
        options = {"priority": order.priority, "webhook": order.webhook, "deadline": order.deadline}
        post = partial(
            operation,
            prefer="respond-async" if order.job else UNSET,
            idempotency_key=order.idempotency_key or str(uuid.uuid4()),
            **{name: UNSET if value is None else value for name, value in options.items()},
        )
        return self._transport.upload(post, source, role)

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


def _of_system(circuit: Circuit, system: System | None) -> Circuit:
    """A server from before FFLONK ignores the choice, and names no system."""
    actual = circuit.system or "plonk"
    if system in (None, actual):
        return circuit
    cure = "Only an .r1cs file can be compiled for either" if circuit.system else "Upgrade the server"
    raise PlonkdError("system-mismatch", f"The server has this circuit for {actual}, and not for {system}. {cure}.")
