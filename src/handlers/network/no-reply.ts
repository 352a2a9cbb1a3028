/** A request has got no reply. The message says why in a few words, and holds no address or secret. */
export class NoReply extends Error {
  constructor(
    message: string,
    /** False if the server cannot have seen the request. */
    readonly mayHaveArrived: boolean,
  ) {
    super(message);
  }
}
