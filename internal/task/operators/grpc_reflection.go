package operators

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	reflection "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
)

// mirror asks a gRPC server about itself.
type mirror struct {
	channel *grpc.ClientConn
	files   []*descriptorpb.FileDescriptorProto
}

// describe returns a unary method, and the types that its messages may hold.
func describe(
	ctx context.Context,
	channel *grpc.ClientConn,
	service, name string,
) (protoreflect.MethodDescriptor, *dynamicpb.Types, error) {
	m := &mirror{channel: channel}
	services, err := m.services(ctx)
	if err != nil {
		return nil, nil, err
	}
	if !slices.Contains(services, service) {
		return nil, nil, fmt.Errorf("the server has no service %q: set stub_class to one of %s", service, strings.Join(services, ", "))
	}
	err = m.fetch(ctx, &reflection.ServerReflectionRequest{
		MessageRequest: &reflection.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: service},
	})
	if err != nil {
		return nil, nil, err
	}
	files, err := protodesc.NewFiles(&descriptorpb.FileDescriptorSet{File: m.files})
	if err != nil {
		return nil, nil, fmt.Errorf("read the server's description of %s: %w", service, err)
	}
	found, _ := files.FindDescriptorByName(protoreflect.FullName(service + "." + name))
	method, ok := found.(protoreflect.MethodDescriptor)
	switch {
	case !ok:
		return nil, nil, fmt.Errorf("%s has no method %q: check call_func", service, name)
	case method.IsStreamingClient() || method.IsStreamingServer():
		return nil, nil, fmt.Errorf("%s streams, and this operator makes only unary calls", method.FullName())
	}
	return method, dynamicpb.NewTypes(files), nil
}

func (m *mirror) services(ctx context.Context) (names []string, err error) {
	answer, err := m.ask(ctx, &reflection.ServerReflectionRequest{MessageRequest: &reflection.ServerReflectionRequest_ListServices{}})
	for _, service := range answer.GetListServicesResponse().GetService() {
		names = append(names, service.GetName())
	}
	return names, err
}

// fetch adds the files of an answer, and then those that they import and the server has not sent along.
func (m *mirror) fetch(ctx context.Context, request *reflection.ServerReflectionRequest) error {
	answer, err := m.ask(ctx, request)
	if err != nil {
		return err
	}
	var imports []string
	for _, encoded := range answer.GetFileDescriptorResponse().GetFileDescriptorProto() {
		file := &descriptorpb.FileDescriptorProto{}
		if err := proto.Unmarshal(encoded, file); err != nil {
			return fmt.Errorf("read the server's description: %w", err)
		}
		if !m.has(file.GetName()) {
			m.files, imports = append(m.files, file), append(imports, file.GetDependency()...)
		}
	}
	for _, name := range imports {
		if err == nil && !m.has(name) {
			err = m.fetch(ctx, &reflection.ServerReflectionRequest{
				MessageRequest: &reflection.ServerReflectionRequest_FileByFilename{FileByFilename: name},
			})
		}
	}
	return err
}

func (m *mirror) has(name string) bool {
	return slices.ContainsFunc(m.files, func(file *descriptorpb.FileDescriptorProto) bool { return file.GetName() == name })
}

// ask also tries v1alpha, which has the same messages and is all that Python's servers offer.
func (m *mirror) ask(ctx context.Context, request *reflection.ServerReflectionRequest) (*reflection.ServerReflectionResponse, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, version := range []string{"v1", "v1alpha"} {
		answer := &reflection.ServerReflectionResponse{}
		stream, err := m.channel.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true},
			"/grpc.reflection."+version+".ServerReflection/ServerReflectionInfo")
		if err == nil {
			err = stream.SendMsg(request)
			if err == nil || errors.Is(err, io.EOF) { // The reason for EOF comes as the answer.
				err = stream.RecvMsg(answer)
			}
		}
		switch {
		case status.Code(err) == codes.Unimplemented:
			continue
		case err != nil:
			return nil, fmt.Errorf("ask the gRPC server about its services: %w", err)
		case answer.GetErrorResponse() != nil:
			return nil, fmt.Errorf("the gRPC server cannot describe itself: %s", answer.GetErrorResponse().GetErrorMessage())
		}
		return answer, nil
	}
	return nil, errors.New("the gRPC server does not offer reflection: turn it on there")
}
