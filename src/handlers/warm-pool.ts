/** What a server keeps between calls. */
export class WarmPool {
  private readonly kept = new Map<string, { end(): Promise<void> }>();

  get size(): number {
    return this.kept.size;
  }

  async close(): Promise<void> {
    await Promise.all([...this.kept.values()].map((each) => each.end()));
  }
}
