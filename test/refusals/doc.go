// Package refusals tests that the provider gets past what AWS refuses: it leaves out
// what conflicts, waits for what must come first, and lets the rest through. The tests
// run the engine on the simulator, with no API server.
package refusals
