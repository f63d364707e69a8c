import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A TCP relay in front of a loopback port, so that any one connection can be made to fail. With no port, it refuses. */
export async function startRelay(target: { port: number | undefined }) {
  const links = new Set();

  const server = createServer({ noDelay: true }, (client) => {
    if (target.port === undefined) return void client.destroy();
    const worker = connect({ port: target.port, host: "127.0.0.1", noDelay: true });
    const link = {
      isSocket: false,
      cut: () => {
        client.destroy();
        worker.destroy();
        links.delete(link);
      },
      /** What the client sends still arrives, and no answer does. */
      deafen: () => worker.unpipe(client).resume(),
      /** What the client sends is lost, and it is not told. */
      mute: () => client.unpipe(worker).resume(),
    };
    links.add(link);
    client.pipe(worker).pipe(client);
    client.once("data", (head) => (link.isSocket = /upgrade: websocket/i.test(head.toString())));
    for (const side of [client, worker]) side.on("error", link.cut);
    client.on("close", link.cut);
    worker.on("close", () => client.end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    links,
    async stop() {
      for (const link of links) link.cut();
      await once(server.close(), "close");
    },
  };
}
