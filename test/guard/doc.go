// Package guard holds the tests that check the shape of the source: which
// package may import which, what cannot be built from outside, and who may start
// a process. They catch our own mistakes; they are no defence against hostile
// code in the process.
//
// # Invariants
//
// These tests, here and in other packages, hold the four guarantees.
//
// Nothing runs without a yes:
//   - However events are ordered, a request settles once, with at most one allow: TestAnyOrderOfEventsSettlesOnce,
//     TestSeededFaultRun.
//   - Only an operator's answer to this very card counts: TestOnlyTheRightTapCounts, TestOnlyAFreshReplyCounts,
//     TestChangedRequestVoidsTheOldToken.
//   - An allow is written only by spending a Grant, once: TestGrantSpendsOnceAndOnlyOnItsRequest.
//   - A parked request is allowed at most once, and each of its cards has two rows:
//     TestAnyOrderOfEventsAllowsAParkedRequestAtMostOnce.
//   - An allow never has fewer different approvers than its route asks: TestAnyOrderOfEventsKeepsTheQuorum,
//     TestNobodyPassesAQuorumByAGrantOrTheTerminal, TestTwoHostsInTwoTopicsAndTwoApprovers.
//   - An edit of the routes never widens an open request: TestAnEditOnlyNarrowsAnOpenRequest, TestAWrongRoutesFileNeverWidens.
//   - Allow for session covers exact repeats only: TestGrantCoversOnlyAnExactRepeat, TestThreeHostsThroughOneHub.
//   - A part outside the granted families makes a command ask, whatever joins it: TestAnyForeignPartMakesItAsk,
//     TestGrantsDoNotStretch, TestTaskGrantEndsWhenItsFileChanges.
//   - The reads family changes nothing and starts nothing: TestReadsChangeAndStartNothing.
//   - The edit grant keeps to ordinary files: TestEditsDoNotStretch, TestEditsCoverAPatchOnlyAsAWhole.
//   - exec starts only an ApprovedCommand, once, unchanged: TestOnlyTheOriginalRunsAndOnlyOnce, TestAllowMustEchoNonceAndDigest,
//     TestExecRefusesWhatChangedMeanwhile.
//   - A Grant, an ApprovedCommand or a message's text cannot be made from outside: TestProofsCannotBeMadeFromOutside.
//   - Each place that starts a process or makes a Grant is listed with a reason: TestEveryProcessAndGrantHasAReason,
//     TestGuardConvictsAGuiltySample.
//   - An ACP agent gets one answer to a request, and never an "always" from the phone: TestARaceGivesTheAgentExactlyOneAnswer,
//     TestALateAnswerDoesNotDecideARequestThatReusesItsID, TestOnlyOneClearOptionOfEachKindCanBeAnswered.
//   - A remote client cannot name itself, answer, or shut others out: TestClientCannotChooseItsNameOrAnswer,
//     TestFloodingClientShutsNobodyOut.
//
// What you see is what runs:
//   - Code is visible, or Allow is withheld: TestCodeIsVisibleOrAllowIsWithheld, TestCutCardOffersAllowOnlyAfterTheRest.
//   - If the agent did not send the target, there is no Allow: TestACardSaysWhatItsAgentDidNotSend,
//     TestAnAskWithoutItsTargetIsRefused, TestAnAskWhoseTargetIsInDoubtHasNoAllow.
//   - An OpenCode card shows the call of its own prompt: TestOpenCodePluginKeepsPromptsApart.
//   - Telegram neither changes a card nor follows its links: TestEveryTextFitsOneMessageUnchanged,
//     TestCardIsInertAndMatchesItsRows.
//   - JSON that we and the agent could read differently is refused: TestHookFailsQuietly.
//   - An allow is not used if what the card showed from a file has changed: TestChangedPinsVoidAnAllowAndItsGrant,
//     TestRealAgentsDoNotRunAScriptThatChanged, TestPinsHoldThroughAHub.
//   - Each argument arrives whole: TestExecRunsTheExactVector, TestExecOverSSH.
//
// Secrets stay home:
//   - A credential is masked wherever a cut falls: TestPlantedSecretNeverSurvives, TestCorpus.
//   - No request text reaches the ledger, a log or an error: TestRequestTextStaysOutOfLedgerLogsAndErrors.
//   - The token reaches no log or error: TestServeNamesCauseAndFix, and every test that starts a daemon.
//
// Every ask is accounted for:
//   - Two rows an ask, across crashes, a held lock and a full disk: TestRestartClosesOldCardsAndAsksAnew, TestSeededFaultRun,
//     TestFullDiskLosesNoRow, TestOwedRowsOutliveARestart.
//   - Tampering shows: TestVerifyNamesTheFirstTamperedRow, TestUnsafePathsAreRefused.
//   - A card's closing line and receipt agree with its row: TestClosingLineAndReceiptAreChecked, TestReceiptShowsACutLedger.
package guard
