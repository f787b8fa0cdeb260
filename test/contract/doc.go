// Package contract holds what this project believes about AWS, as tests that
// use nothing but the SDK. They run on the simulator, or with the realaws build
// tag on a real account. There they launch an instance only with CONTRACT_LAUNCH=yes.
package contract
