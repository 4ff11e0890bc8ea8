// Usage: node call.js PACKAGE URL TOOL ARGUMENTS. Prints the tool's result as the official client returns it.
const [version, url, name, args] = process.argv.slice(2);

const { Client, StreamableHTTPClientTransport } =
  version === "sdk"
    ? {
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
      }
    : await import("@modelcontextprotocol/client");

const client = new Client({ name: "test", version: "0" });
await client.connect(new StreamableHTTPClientTransport(new URL(url)));
await client.listTools(); // the client validates results only against schemas that it has listed
console.log(JSON.stringify(await client.callTool({ name, arguments: JSON.parse(args) })));
await client.close();
