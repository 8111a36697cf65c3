/** S3 as a store. */
package io.tealrun.internal.storage.s3;
