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

  text(): string {
    return this.bytes === 0 ? "" : Buffer.concat(this.chunks).toString("utf8", Math.max(0, this.bytes - this.limit));
  }
}
