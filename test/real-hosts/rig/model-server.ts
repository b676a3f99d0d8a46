import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Lanes } from './lanes.js';

/** A provider's wire format: decodes one HTTP request, asks the lanes, and encodes their reply. */
export type Protocol = (request: IncomingMessage, response: ServerResponse, lanes: Lanes) => Promise<void>;

/** Thrown by a turn to fail its request on purpose. */
export class Outage extends Error {}

export interface ModelServer {
  /** Throws the first error raised by a scripted turn, such as a failed `expect`. */
  rethrow(): void;
  close(): void;
}

/** Listens on a Unix socket, because a path can be reached from another network namespace and a port cannot. */
export async function serveModel(socket: string, protocol: Protocol, lanes: Lanes): Promise<ModelServer> {
  const errors: unknown[] = [];
  const server = createServer((request, response) => {
    protocol(request, response, lanes).catch((error: unknown) => {
      // A client that hangs up in mid-request is no fault of the script.
      if (request.complete && !(error instanceof Outage)) errors.push(error);
      // Clients give up on a 400, where they would retry a 500.
      if (!response.headersSent) response.writeHead(400);
      response.end('The scripted turn failed.');
    });
  });
  await once(server.listen(socket), 'listening');
  return {
    rethrow() {
      if (errors.length > 0) throw errors[0];
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
