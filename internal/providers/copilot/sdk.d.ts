// What extension.mjs uses of the SDK. Copilot resolves this import itself.
declare module "@github/copilot-sdk/extension" {
  export interface SessionEvent {
    type: string;
    agentId?: string;
    data: { requestId?: string; decisionSource?: string; result?: { kind: string }; content?: string };
  }

  export interface Session {
    sessionId: string;
    on(listener: (event: SessionEvent) => void): void;
    rpc: {
      metadata: { snapshot(): Promise<{ workingDirectory: string }> };
      permissions: {
        handlePendingPermissionRequest(answer: { requestId: string; result: object }): Promise<{ success: boolean }>;
      };
    };
  }

  export function joinSession(options: { onPermissionRequest(): { kind: "no-result" } }): Promise<Session>;
}
