// The extension API of pi 1.10.0, as far as the bridge uses it.

export interface Model {
  provider: string;
  id: string;
}

/** A piece of a message. Images and tool calls have no text. */
export interface Content {
  type: string;
  text?: string;
}

export type Message =
  | { role: "system"; content: string; sections?: Record<string, string>; toolsAdded?: { name: string }[] }
  | { role: "user"; content: string | Content[]; timestamp: number }
  | { role: "assistant"; content: Content[] }
  | { role: "toolResult" | "custom"; content: string | Content[] };

/** A message from an extension, which the model reads as the user's. */
export interface CustomMessage {
  customType: string;
  content: string;
  display: boolean;
}

/** A message that is sent while the agent works arrives either after the current tool or after the run. */
type Delivery = "steer" | "followUp";

type ToolCall = {
  toolName: string;
  toolCallId: string;
  input: Record<string, unknown>;
};

/** The fields of each event, apart from its `type`. */
interface Events {
  session_start: { reason: string };
  input: { text: string; images?: Content[]; streamingBehavior?: Delivery };
  before_agent_start: { systemPrompt: string };
  turn_start: { turnIndex: number };
  context_with_system: { messages: Message[] };
  message_end: { message: Message };
  tool_call: ToolCall;
  tool_result: ToolCall & { content: Content[]; isError: boolean };
  agent_before_settle: { outcome: string; entries: { type: string }[] };
  session_before_compact: { reason: string; customInstructions?: string };
  session_compact: { reason: string };
  session_shutdown: { reason: string };
}

/** What a handler may return, on the events where pi reads it. */
interface Results {
  input: { action: "handled" } | { action: "transform"; text: string; images?: Content[] };
  before_agent_start: { message?: CustomMessage; systemPrompt?: string };
  context_with_system: { messages: Message[] };
  tool_call: { block: true; reason: string; terminate?: boolean };
  tool_result: { content: Content[] };
  agent_before_settle: { continue: true; entries: { type: string }[] };
  session_before_compact: { cancel: true };
}

type EventOf<Name> = { type: Name } & (Name extends keyof Events ? Events[Name] : unknown);
type ResultOf<Name> = Name extends keyof Results ? Results[Name] | undefined : void;

export type Handler<Name> = (event: EventOf<Name>, ctx: Context) => ResultOf<Name> | Promise<ResultOf<Name>>;

export interface Context {
  cwd: string;
  hasUI: boolean;
  model?: Model;
  ui: {
    notify(text: string, level: "info" | "warning" | "error"): void;
    /** A headless pi resolves this to false at once. */
    confirm(title: string, text: string): Promise<boolean>;
  };
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  modelRegistry: { find(provider: string | undefined, id: string): Model | undefined };
  getSystemPrompt(): string;
  abort(): void;
}

export interface ExtensionApi {
  on<Name extends string>(name: Name, handler: NoInfer<Handler<Name>>): void;
  sendMessage(message: CustomMessage, options?: { deliverAs: Delivery }): void;
  getActiveTools(): string[];
  /** Resolves to false if pi has no key for the model. */
  setModel(model: Model): Promise<boolean>;
}
