# Generated from the routes by `npm run openapi`. Do not edit.
openapi: 3.0.3
info:
  title: plonkd
  version: 0.1.0
  description: Proves circuits of ZKsync's PLONK (width 4, lookups, KZG on BN254), byte for byte as bellman does. Proofs
    are not zero-knowledge.
  license:
    name: MIT
    url: https://opensource.org/license/mit
servers:
  - url: /
security:
  - apiKey: []
  - {}
tags:
  - name: Proofs
    description: Prove, check and verify.
  - name: Circuits
    description: Set a circuit up once, so that each proof uploads only a witness.
  - name: Jobs
    description: 'Work that was asked for with `Prefer: respond-async`.'
  - name: Server
    description: What the server is and how it is doing.
paths:
  /v1/prove:
    post:
      operationId: prove
      tags:
        - Proofs
      summary: Prove an assembly, or a circuit and a witness
      description: The circuit is not stored. To prove it many times, register it and send only witnesses.
      parameters:
        - name: format
          in: query
          description: bellman's binary form, bellman's JSON, or hex words for the Solidity verifier.
          schema:
            type: string
            enum:
              - binary
              - json
              - calldata
            default: binary
        - name: Prefer
          in: header
          description: '`respond-async` makes the request a job, unless the queue is off.'
          schema:
            type: string
        - name: Idempotency-Key
          in: header
          description: A repeat of a job with this key gets the first job back. A synchronous request is safe to repeat anyway.
          schema:
            type: string
            minLength: 1
            maxLength: 255
        - name: priority
          in: query
          description: Of the job, from 1 (first) to 10 (last).
          schema:
            type: integer
            minimum: 1
            maximum: 10
            default: 5
      requestBody:
        required: true
        description: An assembly as the body, or the parts `circuit` and `witness` in either order. `witness` may be left out if
          `circuit` is an assembly. An `.r1cs` circuit takes a `.wtns` or JSON witness. A file is told by its bytes, and
          may be compressed with gzip.
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              type: object
              required:
                - circuit
              properties:
                circuit:
                  type: string
                  format: binary
                witness:
                  type: string
                  format: binary
      responses:
        '200':
          description: The proof, which the server has verified.
          headers:
            Server-Timing:
              description: Milliseconds by stage, such as `upload;dur=2.1, prove;dur=58.4`.
              schema:
                type: string
            Plonkd-Srs-Fingerprint:
              description: The SRS that it was made on.
              required: true
              schema:
                type: string
            Plonkd-Insecure:
              description: Present with the development SRS, and says what that means.
              schema:
                type: string
            Plonkd-Circuit-Id:
              description: The circuit's id.
              required: true
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                oneOf:
                  - $ref: '#/components/schemas/ProofJson'
                  - $ref: '#/components/schemas/Calldata'
        '202':
          description: The job and its input are stored.
          headers:
            Location:
              description: The job's URL.
              required: true
              schema:
                type: string
            Preference-Applied:
              description: '`respond-async`.'
              required: true
              schema:
                type: string
            Idempotent-Replayed:
              description: '`true` if this is the job of an earlier request.'
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Unprocessable'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/StorageFull'
  /v1/circuits/{id}/proofs:
    post:
      operationId: createProof
      tags:
        - Proofs
      summary: Prove a stored circuit
      parameters:
        - name: id
          in: path
          required: true
          description: The circuit's id.
          schema:
            type: string
          example: 5f0c2a9d41e87b63c0d9a1f4e2b87c35d6a0941be7f3c8152d4e6a79b0c1f382
        - name: format
          in: query
          description: bellman's binary form, bellman's JSON, or hex words for the Solidity verifier.
          schema:
            type: string
            enum:
              - binary
              - json
              - calldata
            default: binary
        - name: Prefer
          in: header
          description: '`respond-async` makes the request a job, unless the queue is off.'
          schema:
            type: string
        - name: Idempotency-Key
          in: header
          description: A repeat of a job with this key gets the first job back. A synchronous request is safe to repeat anyway.
          schema:
            type: string
            minLength: 1
            maxLength: 255
        - name: priority
          in: query
          description: Of the job, from 1 (first) to 10 (last).
          schema:
            type: integer
            minimum: 1
            maximum: 10
            default: 5
      requestBody:
        required: true
        description: 'A witness, as the body or as the part `witness`: `.plka`, or for a circom circuit `.wtns` or JSON. A file
          is told by its bytes, and may be compressed with gzip.'
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              type: object
              required:
                - witness
              properties:
                witness:
                  type: string
                  format: binary
      responses:
        '200':
          description: The proof, which the server has verified.
          headers:
            Server-Timing:
              description: Milliseconds by stage, such as `upload;dur=2.1, prove;dur=58.4`.
              schema:
                type: string
            Plonkd-Srs-Fingerprint:
              description: The SRS that it was made on.
              required: true
              schema:
                type: string
            Plonkd-Insecure:
              description: Present with the development SRS, and says what that means.
              schema:
                type: string
            Plonkd-Circuit-Id:
              description: The circuit's id.
              required: true
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                oneOf:
                  - $ref: '#/components/schemas/ProofJson'
                  - $ref: '#/components/schemas/Calldata'
        '202':
          description: The job and its input are stored.
          headers:
            Location:
              description: The job's URL.
              required: true
              schema:
                type: string
            Preference-Applied:
              description: '`respond-async`.'
              required: true
              schema:
                type: string
            Idempotent-Replayed:
              description: '`true` if this is the job of an earlier request.'
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Unprocessable'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/StorageFull'
  /v1/circuits/{id}/check:
    post:
      operationId: checkWitness
      tags:
        - Proofs
      summary: Check a witness without proving
      parameters:
        - name: id
          in: path
          required: true
          description: The circuit's id.
          schema:
            type: string
          example: 5f0c2a9d41e87b63c0d9a1f4e2b87c35d6a0941be7f3c8152d4e6a79b0c1f382
        - name: Prefer
          in: header
          description: '`respond-async` makes the request a job, unless the queue is off.'
          schema:
            type: string
        - name: Idempotency-Key
          in: header
          description: A repeat of a job with this key gets the first job back. A synchronous request is safe to repeat anyway.
          schema:
            type: string
            minLength: 1
            maxLength: 255
        - name: priority
          in: query
          description: Of the job, from 1 (first) to 10 (last).
          schema:
            type: integer
            minimum: 1
            maximum: 10
            default: 5
      requestBody:
        required: true
        description: 'A witness, as the body or as the part `witness`: `.plka`, or for a circom circuit `.wtns` or JSON. A file
          is told by its bytes, and may be compressed with gzip.'
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              type: object
              required:
                - witness
              properties:
                witness:
                  type: string
                  format: binary
      responses:
        '200':
          description: The rows that fail, if any.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CheckResult'
        '202':
          description: The job and its input are stored.
          headers:
            Location:
              description: The job's URL.
              required: true
              schema:
                type: string
            Preference-Applied:
              description: '`respond-async`.'
              required: true
              schema:
                type: string
            Idempotent-Replayed:
              description: '`true` if this is the job of an earlier request.'
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Unprocessable'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/StorageFull'
  /v1/verify:
    post:
      operationId: verify
      tags:
        - Proofs
      summary: Verify a proof under a key
      description: It needs no device, and the key may be on any SRS.
      requestBody:
        required: true
        description: Each in bellman's binary form, its JSON or bincode. `proof` may be an L1 batch proof file.
        content:
          multipart/form-data:
            schema:
              type: object
              required:
                - vk
                - proof
              properties:
                vk:
                  type: string
                  format: binary
                proof:
                  type: string
                  format: binary
      responses:
        '200':
          description: The verdict.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verdict'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
  /v1/circuits:
    post:
      operationId: createCircuit
      tags:
        - Circuits
      summary: Set a circuit up and store it
      parameters:
        - name: Prefer
          in: header
          description: '`respond-async` makes the request a job, unless the queue is off.'
          schema:
            type: string
        - name: Idempotency-Key
          in: header
          description: A repeat of a job with this key gets the first job back. A synchronous request is safe to repeat anyway.
          schema:
            type: string
            minLength: 1
            maxLength: 255
        - name: priority
          in: query
          description: Of the job, from 1 (first) to 10 (last).
          schema:
            type: integer
            minimum: 1
            maximum: 10
            default: 5
      requestBody:
        required: true
        description: A `.plka` or `.r1cs` circuit, as the body or as the part `circuit`. An assembly's values are ignored. A
          file is told by its bytes, and may be compressed with gzip.
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              type: object
              required:
                - circuit
              properties:
                circuit:
                  type: string
                  format: binary
      responses:
        '200':
          description: This key had it already.
          headers:
            Location:
              description: The circuit's URL.
              required: true
              schema:
                type: string
            Server-Timing:
              description: Milliseconds by stage, such as `upload;dur=2.1, prove;dur=58.4`.
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Circuit'
        '201':
          description: It is stored.
          headers:
            Location:
              description: The circuit's URL.
              required: true
              schema:
                type: string
            Server-Timing:
              description: Milliseconds by stage, such as `upload;dur=2.1, prove;dur=58.4`.
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Circuit'
        '202':
          description: The job and its input are stored.
          headers:
            Location:
              description: The job's URL.
              required: true
              schema:
                type: string
            Preference-Applied:
              description: '`respond-async`.'
              required: true
              schema:
                type: string
            Idempotent-Replayed:
              description: '`true` if this is the job of an earlier request.'
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Unprocessable'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/StorageFull'
    get:
      operationId: listCircuits
      tags:
        - Circuits
      summary: List this key's circuits
      parameters:
        - name: limit
          in: query
          description: The most items on the page.
          schema:
            type: integer
            minimum: 1
            maximum: 200
            default: 50
        - name: after
          in: query
          description: The `next` of the page before.
          schema:
            type: string
            pattern: ^[0-9a-f]{64}$
      responses:
        '200':
          description: One page.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CircuitPage'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '409':
          $ref: '#/components/responses/Conflict'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
  /v1/circuits/{id}:
    get:
      operationId: getCircuit
      tags:
        - Circuits
      summary: Describe a circuit
      description: The id of a `.plka` circuit is the SHA-256 of its sections, without the 16-byte file header, `VALS` and
        lower-case sections. That of an `.r1cs` file is the SHA-256 of all its bytes. A client that gets 200 with
        `stale` false need not upload the circuit.
      parameters:
        - name: id
          in: path
          required: true
          description: The circuit's id.
          schema:
            type: string
          example: 5f0c2a9d41e87b63c0d9a1f4e2b87c35d6a0941be7f3c8152d4e6a79b0c1f382
      responses:
        '200':
          description: The circuit.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Circuit'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
    delete:
      operationId: deleteCircuit
      tags:
        - Circuits
      summary: Delete a circuit
      description: Its queued jobs fail with `circuit-not-found`.
      parameters:
        - name: id
          in: path
          required: true
          description: The circuit's id.
          schema:
            type: string
          example: 5f0c2a9d41e87b63c0d9a1f4e2b87c35d6a0941be7f3c8152d4e6a79b0c1f382
      responses:
        '204':
          description: It is gone.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
  /v1/circuits/{id}/vk:
    get:
      operationId: getVerificationKey
      tags:
        - Circuits
      summary: Get a circuit's verification key
      parameters:
        - name: id
          in: path
          required: true
          description: The circuit's id.
          schema:
            type: string
          example: 5f0c2a9d41e87b63c0d9a1f4e2b87c35d6a0941be7f3c8152d4e6a79b0c1f382
        - name: format
          in: query
          description: bellman's binary form or its JSON.
          schema:
            type: string
            enum:
              - binary
              - json
            default: binary
      responses:
        '200':
          description: The key.
          headers:
            Plonkd-Srs-Fingerprint:
              description: The SRS that it was made on.
              required: true
              schema:
                type: string
            Plonkd-Insecure:
              description: Present with the development SRS, and says what that means.
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                $ref: '#/components/schemas/KeyJson'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
  /v1/circuits/{id}/verifier.sol:
    get:
      operationId: getSolidityVerifier
      tags:
        - Circuits
      summary: Get a Solidity verifier for a circuit
      parameters:
        - name: id
          in: path
          required: true
          description: The circuit's id.
          schema:
            type: string
          example: 5f0c2a9d41e87b63c0d9a1f4e2b87c35d6a0941be7f3c8152d4e6a79b0c1f382
      responses:
        '200':
          description: The source.
          headers:
            Plonkd-Srs-Fingerprint:
              description: The SRS that it was made on.
              required: true
              schema:
                type: string
            Plonkd-Insecure:
              description: Present with the development SRS, and says what that means.
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            text/plain:
              schema:
                type: string
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
  /v1/jobs:
    get:
      operationId: listJobs
      tags:
        - Jobs
      summary: List this key's jobs
      parameters:
        - name: limit
          in: query
          description: The most items on the page.
          schema:
            type: integer
            minimum: 1
            maximum: 200
            default: 50
        - name: after
          in: query
          description: The `next` of the page before.
          schema:
            type: string
            minLength: 1
            maxLength: 200
      responses:
        '200':
          description: One page.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobPage'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
  /v1/jobs/{id}:
    get:
      operationId: getJob
      tags:
        - Jobs
      summary: Get a job, or wait for its end
      parameters:
        - name: id
          in: path
          required: true
          description: The job's id.
          schema:
            type: string
          example: 0199c82e5b7a4f1d9e3c6a2b8d7f4e10
        - name: wait
          in: query
          description: Seconds to wait for the job to end before answering.
          schema:
            type: number
            minimum: 0
            maximum: 3600
            default: 0
      responses:
        '200':
          description: The job as it stands, which may be before its end.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
    delete:
      operationId: cancelJob
      tags:
        - Jobs
      summary: Cancel a queued or running job
      parameters:
        - name: id
          in: path
          required: true
          description: The job's id.
          schema:
            type: string
          example: 0199c82e5b7a4f1d9e3c6a2b8d7f4e10
      responses:
        '200':
          description: The job. One that had ended stays as it was.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
  /v1/jobs/{id}/proof:
    get:
      operationId: getJobProof
      tags:
        - Jobs
      summary: Get a job's proof
      description: A job that failed answers with its error, as the synchronous request would have.
      parameters:
        - name: id
          in: path
          required: true
          description: The job's id.
          schema:
            type: string
          example: 0199c82e5b7a4f1d9e3c6a2b8d7f4e10
        - name: format
          in: query
          description: bellman's binary form, bellman's JSON, or hex words for the Solidity verifier.
          schema:
            type: string
            enum:
              - binary
              - json
              - calldata
            default: binary
        - name: wait
          in: query
          description: Seconds to wait for the job to end before answering.
          schema:
            type: number
            minimum: 0
            maximum: 3600
            default: 0
      responses:
        '200':
          description: The proof, which the server has verified.
          headers:
            Server-Timing:
              description: Milliseconds by stage, such as `upload;dur=2.1, prove;dur=58.4`.
              schema:
                type: string
            Plonkd-Srs-Fingerprint:
              description: The SRS that it was made on.
              required: true
              schema:
                type: string
            Plonkd-Insecure:
              description: Present with the development SRS, and says what that means.
              schema:
                type: string
            Plonkd-Circuit-Id:
              description: The circuit's id.
              required: true
              schema:
                type: string
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            application/json:
              schema:
                oneOf:
                  - $ref: '#/components/schemas/ProofJson'
                  - $ref: '#/components/schemas/Calldata'
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '409':
          $ref: '#/components/responses/Conflict'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          $ref: '#/components/responses/Unprocessable'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
        '507':
          $ref: '#/components/responses/StorageFull'
  /v1/jobs/{id}/events:
    get:
      operationId: watchJob
      tags:
        - Jobs
      summary: Follow a job with server-sent events
      description: Each event's data is the `Job`, now and at each change. The stream ends after the job does. If it ends
        sooner, or with an event named `problem`, connect again.
      parameters:
        - name: id
          in: path
          required: true
          description: The job's id.
          schema:
            type: string
          example: 0199c82e5b7a4f1d9e3c6a2b8d7f4e10
      responses:
        '200':
          description: The events.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            text/event-stream:
              schema:
                description: Server-sent events, each with a `Job` as its data.
        '400':
          $ref: '#/components/responses/BadRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '404':
          $ref: '#/components/responses/NotFound'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
  /v1/info:
    get:
      operationId: getInfo
      tags:
        - Server
      summary: Get the version, devices, SRS and limits
      responses:
        '200':
          description: The server.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Info'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '429':
          $ref: '#/components/responses/TooManyRequests'
        '500':
          $ref: '#/components/responses/InternalError'
        '503':
          $ref: '#/components/responses/Unavailable'
  /healthz:
    get:
      operationId: getHealth
      tags:
        - Server
      summary: Liveness probe
      security: []
      responses:
        '200':
          description: The process answers.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /readyz:
    get:
      operationId: getReadiness
      tags:
        - Server
      summary: Readiness probe
      security: []
      responses:
        '200':
          description: A warm-up proof has passed on each device.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          $ref: '#/components/responses/Unavailable'
  /metrics:
    get:
      operationId: getMetrics
      tags:
        - Server
      summary: Prometheus metrics
      security: []
      responses:
        '200':
          description: The text format.
          headers:
            X-Request-Id:
              description: "The request's id in the server's log: the one that it came with, if any."
              required: true
              schema:
                type: string
          content:
            text/plain:
              schema:
                type: string
components:
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
      description: One of `PLONKD_API_KEYS`. Not needed if that is unset.
  responses:
    BadRequest:
      description: 'A file or the request is wrong: `malformed`, `invalid-request`.'
      headers:
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Bad Request
            status: 400
            code: malformed
            detail: A file or the request is wrong.
    Unauthorized:
      description: 'No API key, or a wrong one: `unauthorized`.'
      headers:
        WWW-Authenticate:
          description: '`Bearer`.'
          required: true
          schema:
            type: string
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Unauthorized
            status: 401
            code: unauthorized
            detail: No API key, or a wrong one.
    NotFound:
      description: 'This key has nothing of that id: `circuit-not-found`, `job-not-found`, `no-proof`, `queue-off`.'
      headers:
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Not Found
            status: 404
            code: circuit-not-found
            detail: This key has nothing of that id.
    Timeout:
      description: 'The upload was too slow: `upload-stalled`, `upload-timeout`.'
      headers:
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Request Timeout
            status: 408
            code: upload-stalled
            detail: The upload was too slow.
    Conflict:
      description: 'Not possible as things stand: `srs-mismatch`, `idempotency-conflict`, `job-not-finished`, `job-cancelled`,
        `stored-version`.'
      headers:
        Retry-After:
          description: Seconds to wait before trying again.
          required: false
          schema:
            type: integer
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Conflict
            status: 409
            code: srs-mismatch
            detail: Not possible as things stand.
    TooLarge:
      description: 'Past a size limit: `too-large`, `quota-exceeded`.'
      headers:
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Payload Too Large
            status: 413
            code: too-large
            detail: Past a size limit.
    Unprocessable:
      description: 'Well-formed, but it cannot be proved: `unsatisfied`, `witness-mismatch`, `srs-too-small`,
        `circuit-too-large`, `unsupported-prime`, `custom-gates`.'
      headers:
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Unprocessable Entity
            status: 422
            code: unsatisfied
            detail: Well-formed, but it cannot be proved.
    TooManyRequests:
      description: "Past this key's limits: `rate-limited`, `too-many-requests`, `too-many-jobs`."
      headers:
        Retry-After:
          description: Seconds to wait before trying again.
          required: true
          schema:
            type: integer
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Too Many Requests
            status: 429
            code: rate-limited
            detail: Past this key's limits.
    InternalError:
      description: "The server's own fault: `internal`, `proof-invalid`, `srs-invalid`."
      headers:
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Internal Server Error
            status: 500
            code: internal
            detail: The server's own fault.
    Unavailable:
      description: 'Try again: `busy`, `not-ready`, `shutting-down`, `out-of-memory`, `device-failed`, `queue-unavailable`,
        `storage-unavailable`.'
      headers:
        Retry-After:
          description: Seconds to wait before trying again.
          required: true
          schema:
            type: integer
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Service Unavailable
            status: 503
            code: busy
            detail: Try again.
    StorageFull:
      description: 'The disk or the store is full: `storage-full`.'
      headers:
        X-Request-Id:
          description: "The request's id in the server's log: the one that it came with, if any."
          required: true
          schema:
            type: string
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            title: Insufficient Storage
            status: 507
            code: storage-full
            detail: The disk or the store is full.
  schemas:
    Problem:
      type: object
      description: An error, as in RFC 9457. Some codes add fields of their own.
      required:
        - title
        - status
        - code
        - detail
      properties:
        title:
          type: string
          description: The name of the HTTP status.
        status:
          type: integer
          minimum: 0
        code:
          type: string
          description: 'Stable: the field to branch on.'
        detail:
          type: string
          description: The cause and the cure.
        row:
          type: integer
          minimum: 0
          description: 'With `unsatisfied`: the first failing row.'
        gate:
          $ref: '#/components/schemas/Gate'
        constraint:
          type: integer
          minimum: 0
          description: For a circom circuit, the number of the R1CS constraint, from 0.
        section:
          type: string
          description: 'With `malformed`: the section of the file that is at fault.'
        limit:
          type: integer
          format: int64
          minimum: 0
          description: The limit that the request passed.
      example:
        title: Unprocessable Entity
        status: 422
        code: unsatisfied
        detail: The witness does not satisfy the main gate at row 7.
        row: 7
        gate: main
      additionalProperties: true
    Gate:
      type: string
      enum:
        - main
        - rescue
        - lookup
      description: The gate that a row fails.
    Srs:
      type: object
      description: The SRS that a key was made on.
      required:
        - fingerprint
        - insecure
      properties:
        fingerprint:
          type: string
          description: The same for an SRS and any trimmed copy of it.
        insecure:
          type: boolean
          description: True for the development SRS, on which anyone can forge proofs.
    MemoryNeed:
      type: object
      description: Bytes on one device.
      required:
        - least
        - best
      properties:
        least:
          type: integer
          format: int64
          minimum: 0
          description: The least budget that can prove the circuit.
        best:
          type: integer
          format: int64
          minimum: 0
          description: The budget past which it gets no faster.
    CircomSource:
      type: object
      description: The `.r1cs` file that a circuit was compiled from.
      required:
        - compiler
        - constraints
        - wires
        - outputs
        - publicInputs
        - warning
      properties:
        compiler:
          type: integer
          minimum: 0
          description: The version of the compiler that made its rows. An upgrade leaves a stored circuit as it is.
        constraints:
          type: integer
          minimum: 0
        wires:
          type: integer
          minimum: 0
          description: The values in a witness, with the constant 1.
        outputs:
          type: integer
          minimum: 0
          description: They come first among the public inputs of a proof.
        publicInputs:
          type: integer
          minimum: 0
        warning:
          type: string
          description: Says that its proofs are not zero-knowledge.
    Circuit:
      type: object
      description: A stored circuit.
      required:
        - id
        - logN
        - rows
        - inputs
        - auxVariables
        - mainGate
        - rescue
        - lookupRows
        - tables
        - tableRows
        - bytes
        - memory
        - srs
        - stale
        - zeroKnowledge
        - createdAt
      properties:
        id:
          type: string
          description: A hash of its content, the same on every server.
        logN:
          type: integer
          minimum: 0
          description: The domain has 2^logN rows.
        rows:
          type: integer
          minimum: 0
          description: The rows in use.
        inputs:
          type: integer
          minimum: 0
          description: Public inputs.
        auxVariables:
          type: integer
          minimum: 0
        mainGate:
          type: string
          enum:
            - selector-optimized
            - plain
        rescue:
          type: boolean
          description: Whether it has the Rescue gate.
        lookupRows:
          type: integer
          minimum: 0
        tables:
          type: integer
          minimum: 0
        tableRows:
          type: integer
          minimum: 0
        bytes:
          type: integer
          format: int64
          minimum: 0
          description: What it takes in the store.
        memory:
          $ref: '#/components/schemas/MemoryNeed'
        srs:
          $ref: '#/components/schemas/Srs'
        stale:
          type: boolean
          description: True if the prover now has another SRS. Upload the circuit again to get a key on that one.
        zeroKnowledge:
          type: boolean
          description: 'False: a proof may reveal facts about its witness.'
        circom:
          $ref: '#/components/schemas/CircomSource'
        createdAt:
          type: string
          format: date-time
      example:
        id: 5f0c2a9d41e87b63c0d9a1f4e2b87c35d6a0941be7f3c8152d4e6a79b0c1f382
        logN: 5
        rows: 24
        inputs: 1
        auxVariables: 44
        mainGate: selector-optimized
        rescue: true
        lookupRows: 6
        tables: 2
        tableRows: 20
        bytes: 4080
        memory:
          least: 1048576
          best: 2097152
        srs:
          fingerprint: 8c1d5e7a90b34f26
          insecure: true
        stale: false
        zeroKnowledge: false
        createdAt: 2026-01-15T09:30:00.000Z
    CircuitPage:
      type: object
      description: Circuits in order of id.
      required:
        - circuits
      properties:
        circuits:
          type: array
          items:
            $ref: '#/components/schemas/Circuit'
        next:
          type: string
          description: The `after` of the next page; absent on the last.
    RowFailure:
      type: object
      description: A row that the witness fails.
      required:
        - row
        - gate
      properties:
        row:
          type: integer
          minimum: 0
        gate:
          $ref: '#/components/schemas/Gate'
        constraint:
          type: integer
          minimum: 0
          description: For a circom circuit, the number of the R1CS constraint, from 0.
    CheckResult:
      type: object
      description: Whether a witness satisfies a circuit.
      required:
        - satisfied
        - failures
        - failingRows
      properties:
        satisfied:
          type: boolean
        failures:
          type: array
          items:
            $ref: '#/components/schemas/RowFailure'
          description: The first 100 at most.
        failingRows:
          type: integer
          minimum: 0
          description: How many in all.
      example:
        satisfied: false
        failures:
          - row: 7
            gate: main
        failingRows: 1
    Verdict:
      type: object
      description: Whether a proof holds under a key.
      required:
        - valid
      properties:
        valid:
          type: boolean
        reason:
          type: string
          description: Why it does not.
      example:
        valid: true
    ProofJson:
      type: object
      description: A proof in bellman's serde JSON, with all of its fields. A field element is four u64 limbs, least
        significant first. A parser that reads doubles corrupts them.
      required:
        - n
        - inputs
      properties:
        n:
          type: integer
          minimum: 0
          description: The size of the domain, less 1.
        inputs:
          type: array
          items:
            type: array
            items:
              type: integer
              minimum: 0
    KeyJson:
      type: object
      description: A verification key in bellman's serde JSON, with all of its fields. A field element is four u64 limbs,
        least significant first. A parser that reads doubles corrupts them.
      required:
        - n
        - num_inputs
      properties:
        n:
          type: integer
          minimum: 0
          description: The size of the domain, less 1.
        num_inputs:
          type: integer
          minimum: 0
    Calldata:
      type: object
      description: The arguments of the Solidity verifier's `verify`.
      required:
        - inputs
        - proof
      properties:
        inputs:
          type: array
          items:
            type: string
            pattern: ^0x[0-9a-f]{64}$
          description: The public inputs.
        proof:
          type: array
          items:
            type: string
            pattern: ^0x[0-9a-f]{64}$
          description: 44 words with the Rescue gate and lookups. Other circuits leave out what they lack.
    Stage:
      type: string
      enum:
        - wait
        - load
        - setup
        - witness
        - wires
        - sorted
        - copyProduct
        - lookupProduct
        - quotient
        - evaluations
        - openings
        - verify
      description: What a running job is doing.
    Timings:
      type: object
      description: Milliseconds by stage.
      properties:
        upload:
          type: number
          minimum: 0
          description: Reading the input, with the compiling of an `.r1cs` file and the deriving of a circom witness.
        wait:
          type: number
          minimum: 0
        load:
          type: number
          minimum: 0
        setup:
          type: number
          minimum: 0
        witness:
          type: number
          minimum: 0
        wires:
          type: number
          minimum: 0
        sorted:
          type: number
          minimum: 0
        copyProduct:
          type: number
          minimum: 0
        lookupProduct:
          type: number
          minimum: 0
        quotient:
          type: number
          minimum: 0
        evaluations:
          type: number
          minimum: 0
        openings:
          type: number
          minimum: 0
        verify:
          type: number
          minimum: 0
        prove:
          type: number
          minimum: 0
          description: 'The proving time: the sum of `witness` to `openings`.'
    Job:
      type: object
      description: 'Work that was asked for with `Prefer: respond-async`.'
      required:
        - id
        - kind
        - circuitId
        - state
        - progress
        - timings
        - priority
        - attempts
        - createdAt
      properties:
        id:
          type: string
        kind:
          type: string
          enum:
            - prove
            - register
            - check
        circuitId:
          type: string
        state:
          type: string
          enum:
            - queued
            - running
            - succeeded
            - failed
            - cancelled
        stage:
          $ref: '#/components/schemas/Stage'
        progress:
          type: number
          minimum: 0
          maximum: 1
        timings:
          $ref: '#/components/schemas/Timings'
        priority:
          type: integer
          minimum: 0
        attempts:
          type: integer
          minimum: 0
          description: How many times a worker has started it.
        createdAt:
          type: string
          format: date-time
        startedAt:
          type: string
          format: date-time
        endedAt:
          type: string
          format: date-time
        expiresAt:
          type: string
          format: date-time
          description: When the job and its proof are deleted.
        circuit:
          $ref: '#/components/schemas/Circuit'
        check:
          $ref: '#/components/schemas/CheckResult'
        error:
          $ref: '#/components/schemas/Problem'
      example:
        id: 0199c82e5b7a4f1d9e3c6a2b8d7f4e10
        kind: prove
        circuitId: 5f0c2a9d41e87b63c0d9a1f4e2b87c35d6a0941be7f3c8152d4e6a79b0c1f382
        state: queued
        progress: 0
        timings: {}
        priority: 5
        attempts: 0
        createdAt: 2026-01-15T09:30:00.000Z
    JobPage:
      type: object
      description: Jobs, newest first.
      required:
        - jobs
      properties:
        jobs:
          type: array
          items:
            $ref: '#/components/schemas/Job'
        next:
          type: string
          description: The `after` of the next page; absent on the last.
    Device:
      type: object
      description: One context on a device. Memory is in bytes.
      required:
        - index
        - name
        - totalMemory
        - budget
        - usedMemory
        - peakMemory
        - busy
      properties:
        index:
          type: integer
          minimum: 0
        name:
          type: string
        totalMemory:
          type: integer
          format: int64
          minimum: 0
        budget:
          type: integer
          format: int64
          minimum: 0
          description: What the context may use.
        usedMemory:
          type: integer
          format: int64
          minimum: 0
        peakMemory:
          type: integer
          format: int64
          minimum: 0
        busy:
          type: boolean
    ServerSrs:
      type: object
      description: The prover's SRS.
      required:
        - points
        - fingerprint
        - insecure
      properties:
        points:
          type: integer
          minimum: 0
          description: It serves circuits of up to this many rows.
        fingerprint:
          type: string
          description: The same for an SRS and any trimmed copy of it.
        insecure:
          type: boolean
          description: True for the development SRS, on which anyone can forge proofs.
    Limits:
      type: object
      description: Those that start with `key` apply to each API key, and are absent where there is none.
      required:
        - maxLogN
        - uploadBytes
        - witnessBytes
        - verifyFileBytes
        - sections
        - tables
        - tableRows
        - variables
        - coefficients
        - requests
        - keyRequests
        - keyOpenJobs
      properties:
        maxLogN:
          type: integer
          minimum: 0
        uploadBytes:
          type: integer
          format: int64
          minimum: 0
          description: One request, after inflating.
        witnessBytes:
          type: integer
          format: int64
          minimum: 0
        verifyFileBytes:
          type: integer
          format: int64
          minimum: 0
          description: A key or a proof sent to be verified.
        sections:
          type: integer
          minimum: 0
        tables:
          type: integer
          minimum: 0
        tableRows:
          type: integer
          minimum: 0
        variables:
          type: integer
          minimum: 0
        coefficients:
          type: integer
          minimum: 0
        requests:
          type: integer
          minimum: 0
          description: In progress at once.
        keyRequests:
          type: integer
          minimum: 0
        keyRequestsPerMinute:
          type: integer
          minimum: 0
        keyOpenJobs:
          type: integer
          minimum: 0
        keyStoredBytes:
          type: integer
          format: int64
          minimum: 0
    Info:
      type: object
      description: In the `api` role, `backend`, `devices` and `srs` are those of the worker that started last, if any.
      required:
        - version
        - role
        - queue
        - devices
        - limits
        - warnings
      properties:
        version:
          type: string
        role:
          type: string
          enum:
            - all
            - api
        queue:
          type: string
          enum:
            - embedded
            - redis
            - off
        backend:
          type: string
          enum:
            - cuda
            - cpu
        devices:
          type: array
          items:
            $ref: '#/components/schemas/Device'
        srs:
          $ref: '#/components/schemas/ServerSrs'
        limits:
          $ref: '#/components/schemas/Limits'
        warnings:
          type: array
          items:
            type: string
    Health:
      type: object
      description: A probe that passed.
      required:
        - status
      properties:
        status:
          type: string
          enum:
            - ok
      example:
        status: ok
