// The parts of OpenAPI 3.0 that the routes use.

export type Schema = Readonly<Record<string, unknown>>;
export type Content = Readonly<Record<string, { readonly schema: Schema; readonly example?: unknown }>>;

export interface Parameter {
  readonly name: string;
  readonly in: 'path' | 'query' | 'header';
  readonly description: string;
  readonly required?: boolean;
  /** Requests are checked against it. */
  readonly schema: Schema;
  readonly example?: unknown;
}

export interface Header {
  readonly description: string;
  readonly required?: boolean;
  readonly schema: Schema;
}

export interface Response {
  readonly description: string;
  readonly headers?: Readonly<Record<string, Header>>;
  readonly content?: Content;
}

export type ErrorStatus = 400 | 401 | 404 | 408 | 409 | 413 | 422 | 429 | 500 | 503 | 507;

export interface Operation {
  readonly operationId: string;
  readonly tag: 'Proofs' | 'Circuits' | 'Jobs' | 'Server';
  readonly summary: string;
  readonly description?: string;
  readonly parameters?: readonly Parameter[];
  readonly body?: { readonly description: string; readonly content: Content };
  readonly responses: Readonly<Record<number, Response>>;
  /** Beside those that follow from its key, parameters and body. */
  readonly errors?: readonly ErrorStatus[];
}
