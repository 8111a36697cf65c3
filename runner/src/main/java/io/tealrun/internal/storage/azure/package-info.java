/** OneLake and ADLS as a store. */
package io.tealrun.internal.storage.azure;
