package save

// These let tests make saves whose checksum is right.
var Seal, Unseal, Checksum = seal, unseal, checksum
