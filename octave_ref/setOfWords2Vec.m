function wordsVec = setOfWords2Vec(vocabList, inputSet)
%SETOFWORDS2VEC Return a row with 1 for each vocabulary word that is in inputSet.
%   Both arguments are cell arrays of strings. The columns follow the vocabulary
%   sorted and without repeats, whatever order it was given in.

vocabList = unique(vocabList);
inputSet = unique(inputSet);

Listnum = numel(vocabList);
inputnum = numel(inputSet);

wordsVec = zeros(1, Listnum);
for i = 1:inputnum
    j = strcmp({vocabList{:}}, inputSet{i});
    wordsVec(j) = 1;
end

end
