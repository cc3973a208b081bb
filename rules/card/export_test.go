package card

const ReaderRevision = readerRevision

var (
	FileOf = fileOf
	Forget = forget
)
