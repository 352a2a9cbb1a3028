/** The last `limit` bytes of a stream. */
export class Tail {
  bytes = 0;
  private readonly chunks: Buffer[] = [];

  constructor(private readonly limit: number) {}

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    while (this.chunks[0] && this.bytes - this.chunks[0].length >= this.limit)
      this.bytes -= this.chunks.shift()?.length ?? 0;
  }

  /**
   * Frees the chunks at once, and leaves them empty for every other holder too. V8 would let 64 MB of them pile up
   * first. Memory that is transferred in a message which nobody can receive is released.
   */
  discard(): void {
    const whole = this.chunks.splice(0).filter(({ length, buffer }) => length === buffer.byteLength);
    const { port1, port2 } = new MessageChannel();
    port1.postMessage(
      null,
      whole.map(({ buffer }) => buffer as ArrayBuffer),
    );
    port2.close();
    this.bytes = 0;
  }

  text(): string {
    return this.bytes === 0 ? "" : Buffer.concat(this.chunks).toString("utf8", Math.max(0, this.bytes - this.limit));
  }
}
