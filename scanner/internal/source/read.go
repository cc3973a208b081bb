package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// ReadFile reads a file that the user named, wherever it is, with the refusals of Read.
func ReadFile(name string, limit int) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, refuse(err)
	case info.IsDir():
		return nil, errFolder
	case !info.Mode().IsRegular():
		return nil, errSpecial
	}
	return readRegular(name, info.Size(), limit)
}

func readRegular(name string, size int64, limit int) ([]byte, error) {
	if size > int64(limit) {
		return nil, tooLarge(size, limit)
	}
	// The name may have become a pipe since it was looked at, and opening that would block.
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, refuse(err)
	}
	defer func() { _ = file.Close() }()
	data, err := readAll(file, int(size), limit)
	return data, refuse(err)
}

// ReadStream reads at most limit bytes from standard input or the like.
func ReadStream(stream io.Reader, limit int) ([]byte, error) { return readAll(stream, 0, limit) }

func readAll(stream io.Reader, expected, limit int) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(stream, int64(limit)+1)); err != nil {
		return nil, err
	}
	if buffer.Len() > limit {
		return nil, tooLarge(0, limit)
	}
	return buffer.Bytes(), nil
}

// refuse turns the system's error about a file into a Refusal.
func refuse(err error) error {
	if pathErr, found := errors.AsType[*fs.PathError](err); found {
		return Refusal(pathErr.Err.Error())
	}
	return err
}

// WithoutPath drops the path from the system's error. It is the machine's path, and may hold a line break.
func WithoutPath(err error) error {
	if pathErr, found := errors.AsType[*fs.PathError](err); found {
		return pathErr.Err
	}
	if linkErr, found := errors.AsType[*os.LinkError](err); found {
		return linkErr.Err
	}
	return err
}

// isMissing reports whether the system's error means that there is no file of that name.
func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

func existsOnDisk(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
